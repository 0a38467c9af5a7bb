export type { Coverage, Finding, Site } from '../../impact/findings.schema.ts';
export type { CheckReport } from '../../plan-file/check.schema.ts';
export { type CheckOptions, check } from '../check.ts';
