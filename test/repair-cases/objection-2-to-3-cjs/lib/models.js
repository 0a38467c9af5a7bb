const Knex = require('knex');
const { Model } = require('objection');

Model.knex(Knex({ client: 'pg' }));

class Comment extends Model {
  static tableName = 'comments';
}

class Post extends Model {
  static tableName = 'posts';

  static relationMappings = {
    comments: {
      relation: Model.HasManyRelation,
      modelClass: Comment,
      join: { from: 'posts.id', to: 'comments.postId' },
    },
  };
}

module.exports = { Comment, Post };
