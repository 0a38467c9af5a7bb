import { Low, Memory } from 'lowdb';

export async function addNote(text) {
  const db = new Low(new Memory());
  await db.read();
  db.data ||= { notes: [] };
  db.data.notes.push(text);
  await db.write();
  return db.data.notes;
}

export async function snapshot(data) {
  const adapter = new Memory();
  await adapter.write(data);
  return adapter.read();
}
