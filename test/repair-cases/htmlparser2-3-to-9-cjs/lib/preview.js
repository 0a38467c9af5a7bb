const htmlparser = require('htmlparser2');

function title(html) {
  const [element] = htmlparser.DomUtils.getElementsByTagName('title', htmlparser.parseDOM(html));
  return htmlparser.DomUtils.getText(element);
}

function feedTitle(xml) {
  const handler = new htmlparser.FeedHandler();
  new htmlparser.Parser(handler, { xmlMode: true }).end(xml);
  return handler.dom.title;
}

function createSink(onText) {
  return new htmlparser.WritableStream({ ontext: onText });
}

module.exports = { title, feedTitle, createSink };
