const { jsdom } = require('jsdom');

function createWindow() {
  return jsdom('<!doctype html><html><body><div id="root"></div></body></html>').defaultView;
}

module.exports = { createWindow };
