import { db } from './db';

export function recentOrdersSql(limit: number): string {
  return db('orders').select('id', 'total').orderBy('created_at', 'desc').limit(limit).toString();
}

export function cancelSql(id: number): string {
  return db('orders').where({ id }).update({ status: 'cancelled' }).toString();
}
