const bowser = require('bowser');

function label(userAgent) {
  const browser = bowser.detect(userAgent);
  return `${browser.name} ${parseInt(browser.version, 10)}`;
}

function isRecent(userAgent) {
  return bowser.check({ firefox: '100' }, true, userAgent);
}

function needsNotice(userAgent) {
  return bowser.isUnsupportedBrowser({ firefox: '120' }, userAgent);
}

const agentOf = (request) => request.headers['user-agent'] || '';

module.exports = { label, isRecent, needsNotice, agentOf };
