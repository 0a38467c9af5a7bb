import { LowSync, MemorySync } from 'lowdb';

export function countDrafts() {
  const db = new LowSync(new MemorySync());
  db.read();
  db.data ||= { drafts: [] };
  return db.data.drafts.length;
}
