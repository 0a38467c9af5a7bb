import { Raw } from 'knex';
import { db } from './db';

function lower(column: string): Raw {
  return db.raw('lower(??)', [column]);
}

export const byEmailSql = (email: string) => db('users').whereRaw('? = ?', [lower('email'), email]).toString();
