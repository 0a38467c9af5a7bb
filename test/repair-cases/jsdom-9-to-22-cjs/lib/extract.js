const jsdom = require('jsdom');

function titleOf(html) {
  const document = jsdom.jsdom(html);
  return document.title;
}

function linksOf(html, done) {
  jsdom.env(html, (error, window) => {
    if (error) return done(error);
    const links = Array.from(window.document.querySelectorAll('a'), (link) => link.getAttribute('href'));
    done(null, links);
  });
}

module.exports = { titleOf, linksOf };
