import { getHighlighter } from 'shiki';

export async function countLines(code: string) {
  const highlighter = await getHighlighter({ theme: 'nord', langs: ['json'] });
  const lines = highlighter.codeToThemedTokens(code, 'json');
  return lines.length;
}

export async function render(code: string) {
  const highlighter = await getHighlighter({ themes: ['nord'], langs: ['json'] });
  return highlighter.codeToHtml(code, { lang: 'json', theme: 'nord' });
}

export async function background() {
  const highlighter = await getHighlighter({ themes: ['nord'], langs: ['json'] });
  return highlighter.getBackgroundColor('nord');
}
