import Knex from 'knex';

const config: Knex.Config = { client: 'pg' };

export const db = Knex(config);

export function onlyActive(query: Knex.QueryBuilder) {
  return query.where({ active: true }).whereNull('deleted_at');
}

export const activeUsersSql = () => onlyActive(db('users').select('id')).toString();
