const xml = require('fast-xml-parser');

function titles(text) {
  const feed = xml.parse(text);
  return feed.channel.item.map((item) => item.title);
}

function enclosure(text) {
  return xml.parse(text, { ignoreAttributes: false, attributeNamePrefix: '' }).enclosure;
}

function isWellFormed(text) {
  return xml.validate(text) === true;
}

function toXml(item) {
  return new xml.j2xParser({}).parse({ item });
}

const looksLikeXml = (text) => text.trimStart().startsWith('<');

module.exports = { titles, enclosure, isWellFormed, toXml, looksLikeXml };
