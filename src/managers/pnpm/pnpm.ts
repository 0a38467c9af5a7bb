export { npm as pnpm } from '../npm/npm.ts';
