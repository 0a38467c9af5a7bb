const Bottleneck = require('bottleneck');

function oneByOne(pages, load) {
  const limiter = new Bottleneck(1, 5);
  return Promise.all(pages.map((page) => limiter.schedule(load, page)));
}

function unlimited(page, load) {
  return new Bottleneck().schedule(load, page);
}

function urgently(page, load) {
  const limiter = new Bottleneck();
  return limiter.schedulePriority(1, load, page);
}

function backlog(limiter = new Bottleneck()) {
  return limiter.nbQueued();
}

module.exports = { oneByOne, unlimited, urgently, backlog };
