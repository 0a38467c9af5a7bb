import globby from 'globby';

export async function listPages() {
  const pages = await globby(['docs/*.md', '!docs/draft.md']);
  return pages.sort();
}
