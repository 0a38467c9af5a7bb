import { db } from './db.js';

const people = () => db.selectFrom('person').select('id');

export const adults = () => people().where('age', '>=', 18);

export const discounted = () => people().where('age', '<', 18).orWhere('age', '>', 65);

export const listed = (sorted: boolean) => people().if(sorted, (query) => query.orderBy('name'));

export const typed = () => people().castTo<{ id: string }>();

export const owners = () => people().whereExists(db.selectFrom('pet').select('owner'));
