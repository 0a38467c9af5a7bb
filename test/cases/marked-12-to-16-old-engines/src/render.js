'use strict';

const { marked } = require('marked');

exports.page = (text) => marked.parse(text, { gfm: true });

exports.title = (text) => marked.parseInline(text);
