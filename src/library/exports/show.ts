export { planMarkdown } from '../../plan-file/markdown.ts';
