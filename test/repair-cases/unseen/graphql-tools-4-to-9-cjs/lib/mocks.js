const { makeExecutableSchema, addMockFunctionsToSchema } = require('graphql-tools');
const { typeDefs } = require('./schema');

exports.mockedSchema = () => {
  const schema = makeExecutableSchema({ typeDefs });
  addMockFunctionsToSchema({ schema, mocks: { String: () => 'Sample' } });
  return schema;
};
