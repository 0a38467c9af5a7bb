export type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
export { type ReleaseNotesOptions, releaseNotes } from '../release-notes.ts';
