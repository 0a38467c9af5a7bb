const Fuse = require('fuse.js');

const books = [
  { title: 'Baking Bread', tags: ['food', 'home'] },
  { title: 'Mountain Walks', tags: ['travel'] },
];
const index = new Fuse(books, { keys: ['title'], threshold: 0.3 });

function headlines(term) {
  return index.search(term).map((book) => book.title.toUpperCase());
}

function bestTags(term) {
  const [best] = index.search(term);
  return best ? best.tags.join(', ') : '';
}

function ranked(term) {
  const scored = new Fuse(books, { keys: ['title'], threshold: 0.3, includeScore: true });
  return scored.search(term).map(({ item }) => item.title);
}

const hitCount = (term) => index.search(term).length;

module.exports = { headlines, bestTags, ranked, hitCount };
