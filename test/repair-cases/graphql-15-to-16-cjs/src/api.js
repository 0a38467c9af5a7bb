const { buildSchema, execute, graphql, graphqlSync, parse, print, validate } = require('graphql');

const schema = buildSchema('type Query { hello(name: String = "world"): String }');
const root = { hello: ({ name }) => `Hello, ${name}` };

async function query(source) {
  const { data } = await graphql(schema, source, root);
  return data.hello;
}

function runStored(source, variables) {
  return execute(schema, parse(source), root, {}, variables).data.hello;
}

function healthCheck() {
  return graphqlSync({ schema, source: '{ hello }', rootValue: root }).data.hello;
}

function problemsOf(source) {
  return validate(schema, parse(source)).map((error) => error.message);
}

const tidy = (source) => print(parse(source)).trim();

module.exports = { query, runStored, healthCheck, problemsOf, tidy };
