export { type SourceExcerpt, sourceAround } from '../project-files.ts';
