export type { Qualification } from '../../checklist/qualification/qualification.schema.ts';
export type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
export { type QualifyOptions, qualify } from '../qualify.ts';
export { type ReleaseNotesOptions, releaseNotes } from '../release-notes.ts';
