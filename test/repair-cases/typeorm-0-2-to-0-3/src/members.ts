import { Repository } from 'typeorm';
import { Member } from './store';

export async function emailOf(members: Repository<Member>, id: number) {
  const member = await members.findOne(id);
  return member?.email;
}

export async function planOf(members: Repository<Member>, email: string) {
  const member = await members.findOne({ email });
  return member?.plan;
}

export function onPlan(members: Repository<Member>, plan: string) {
  return members.find({ plan });
}

export function newestFirst(members: Repository<Member>) {
  return members.find({ order: { id: 'DESC' } });
}

export { openMembers } from './store';
