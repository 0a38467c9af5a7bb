'use strict';

const { htmlEscape, htmlUnescape } = require('escape-goat');

exports.cell = (text) => `<td>${htmlEscape(text)}</td>`;

exports.link = (href, label) => htmlEscape`<a href="${href}">${label}</a>`;

exports.plain = (html) => htmlUnescape(html.replace(/<[^>]+>/g, ''));
