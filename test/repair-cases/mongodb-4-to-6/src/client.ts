import { MongoClient, ObjectId, Timestamp } from 'mongodb';

export function orders(url: string) {
  const client = new MongoClient(url, { maxPoolSize: 5, keepAlive: true });
  return client.db('shop').collection('orders');
}

export function resumePoint(seconds: number, step: number) {
  return new Timestamp(step, seconds);
}

export function createdAt(id: string) {
  return new ObjectId(id).getTimestamp().toISOString();
}
