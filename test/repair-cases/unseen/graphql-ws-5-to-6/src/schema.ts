import { buildSchema } from 'graphql';

export const schema = buildSchema('type Query { hello: String }');
export const roots = { query: { hello: () => 'world' } };
