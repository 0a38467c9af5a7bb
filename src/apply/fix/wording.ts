import { plainLine } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Suggestion } from './fix.schema.ts';

export function suggestionLines({ id }: Finding, suggestions: readonly Suggestion[]): string[] {
  return suggestions
    .filter(({ finding }) => finding === id)
    .map(({ text }) => plainLine(`For you to judge, from ${text}`));
}
