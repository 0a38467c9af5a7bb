const { DOMParser, XMLSerializer } = require('@xmldom/xmldom');

function titles(xml) {
  const doc = new DOMParser().parseFromString(xml);
  return Array.from(doc.getElementsByTagName('title'), (node) => node.textContent);
}

function version(xml) {
  const doc = new DOMParser().parseFromString(xml, 'text/xml');
  return doc.documentElement.getAttribute('version');
}

function isClean(xml) {
  const problems = [];
  const parser = new DOMParser({ errorHandler: { error: (message) => problems.push(message) } });
  parser.parseFromString(xml, 'text/xml');
  return problems.length === 0;
}

function stamp(xml, date) {
  const doc = new DOMParser().parseFromString(xml, 'application/xml');
  doc.documentElement.setAttribute('fetched', date);
  return new XMLSerializer().serializeToString(doc);
}

module.exports = { titles, version, isClean, stamp };
