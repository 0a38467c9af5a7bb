import { ObjectID } from 'mongodb';

export function byId(id: string) {
  return { _id: new ObjectID(id) };
}
