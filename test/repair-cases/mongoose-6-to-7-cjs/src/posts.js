const mongoose = require('mongoose');

const postSchema = new mongoose.Schema(
  { title: { type: String, required: true }, comments: [{ text: String }] },
  { autoCreate: false, autoIndex: false },
);
const Post = mongoose.model('Post', postSchema);

function byAuthor(id) {
  const author = mongoose.Types.ObjectId(id);
  return { author: author.toHexString() };
}

function dropFirstComment(fields) {
  const post = new Post(fields);
  post.comments[0].remove();
  return Array.from(post.comments, (comment) => comment.text);
}

function check(fields, done) {
  new Post(fields).validate((error) => done(error ? Object.keys(error.errors) : []));
}

function renameQuery(from, to) {
  return Post.update({ title: from }, { $set: { title: to } }).getFilter();
}

function missingFields(fields) {
  return Object.keys(new Post(fields).validateSync()?.errors ?? {});
}

const isId = (value) => mongoose.isValidObjectId(value);

module.exports = { byAuthor, dropFirstComment, check, renameQuery, missingFields, isId };
