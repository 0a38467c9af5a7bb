import del from 'del';
import { outputsOf } from './outputs.js';

export function clear(folder, { dryRun = false } = {}) {
  return del.sync(outputsOf(folder), { dryRun }).length;
}
