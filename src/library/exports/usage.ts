export type { UsageReport } from '../../usage/usage.schema.ts';
export { type UsageOptions, usage } from '../usage.ts';
