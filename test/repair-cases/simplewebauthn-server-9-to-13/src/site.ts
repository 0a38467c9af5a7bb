export const rpName = 'Team Notes';
export const rpID = 'notes.example.com';

export interface Passkey {
  id: string;
  counter: number;
}
