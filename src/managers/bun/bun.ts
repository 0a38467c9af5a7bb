export { npm as bun } from '../npm/npm.ts';
