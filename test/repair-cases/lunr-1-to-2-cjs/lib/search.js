var lunr = require('lunr');

exports.search = function (articles, query) {
  var index = lunr(function () {
    this.ref('id');
    this.field('title', { boost: 10 });
    this.field('body');
  });
  articles.forEach(function (article) {
    index.add(article);
  });
  return index.search(query).map(function (hit) {
    return hit.ref;
  });
};

exports.stem = function (word) {
  return lunr.stemmer(word);
};

exports.words = function (text) {
  return lunr.tokenizer(text).join(' ');
};
