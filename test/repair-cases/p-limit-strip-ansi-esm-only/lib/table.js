'use strict';

const stripAnsi = require('strip-ansi');

const pad = (cell, width) => cell + ' '.repeat(width - stripAnsi(cell).length);
const plain = (lines) => lines.map(stripAnsi);

module.exports = { pad, plain };
