import { dueDate } from './due.js';

export const reminder = (text, now = new Date()) => ({ text, due: dueDate(text, now) });
