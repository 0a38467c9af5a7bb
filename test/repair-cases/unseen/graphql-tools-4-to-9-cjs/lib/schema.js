const { makeExecutableSchema } = require('graphql-tools');

const typeDefs = 'type Query { title: String }';
const resolvers = { Query: { title: () => 'Catalog' } };

exports.typeDefs = typeDefs;
exports.createSchema = () => makeExecutableSchema({ typeDefs, resolvers });
