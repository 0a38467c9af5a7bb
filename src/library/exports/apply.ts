export type { ApplyPreview, ApplySummary, UndoSummary } from '../../apply/apply.schema.ts';
export type { FixSummary } from '../../apply/fix/fix.schema.ts';
export type { VerifyReport } from '../../apply/verify/verify.schema.ts';
export { type ApplyOptions, apply, previewApply } from '../apply.ts';
export { type UndoOptions, undo } from '../undo.ts';
export { type VerifyOptions, verify } from '../verify.ts';
export { type FixOptions, type FixPreview, fix, planFix, previewFix } from '../fix.ts';
