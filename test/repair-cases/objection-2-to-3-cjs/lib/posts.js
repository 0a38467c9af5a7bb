const { Post } = require('./models');

function withComments() {
  return Post.query().eager('comments');
}

function discussed() {
  return Post.query().joinRelation('comments').where('comments.approved', true);
}

function asUser(userId) {
  return Post.query().mergeContext({ userId });
}

function latest(count) {
  return Post.query().orderBy('createdAt', 'desc').limit(count);
}

module.exports = { withComments, discussed, asUser, latest };
