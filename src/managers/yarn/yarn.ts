export { npm as yarn } from '../npm/npm.ts';
