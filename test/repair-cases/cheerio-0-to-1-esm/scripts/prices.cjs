const cheerio = require('cheerio');

exports.priceOf = (html) => cheerio('.price', html).text();

exports.countRows = (html) => cheerio.load(html)('li').length;
