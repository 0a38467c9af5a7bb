import { createConnection, EntitySchema } from 'typeorm';

export interface Member {
  id: number;
  email: string;
  plan: string;
}

const MemberSchema = new EntitySchema<Member>({
  name: 'member',
  columns: {
    id: { type: Number, primary: true, generated: true },
    email: { type: String },
    plan: { type: String },
  },
});

export async function openMembers(name: string) {
  const connection = await createConnection({ name, type: 'sqljs', entities: [MemberSchema], synchronize: true });
  const members = connection.getRepository(MemberSchema);
  await members.insert([
    { email: 'owner@example.com', plan: 'pro' },
    { email: 'guest@example.com', plan: 'free' },
  ]);
  return members;
}
