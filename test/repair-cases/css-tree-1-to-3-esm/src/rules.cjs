const { parse, generate, lexer } = require('css-tree');

exports.minify = (css) => generate(parse(css));

exports.isValid = (property, value) => !lexer.matchProperty(property, value).error;

exports.countRules = (css) => parse(css).children.getSize();

exports.firstRule = (css) => generate(parse(css).children.first());
