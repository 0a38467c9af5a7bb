import { uniqueBy } from '../../host/collections.ts';
import type { Answer } from '../../impact/analysis.ts';

type Overlay = Map<string, string>;

/**
 * Checks edits without checking the project again. Only files with a text that is new to it are asked about, and the
 * other files keep what `first` said of them. So it can't see what an edit does to another file.
 */
export function fileByFile(
  first: Answer,
  ask: (overlay: Overlay, within: string[]) => Promise<Answer>,
): (overlay: Overlay) => Promise<Answer> {
  const answers = new Map<string, Answer>();
  return async (overlay) => {
    const keyOf = (path: string): string => `${path}\0${overlay.get(path)}`;
    const fresh = [...overlay.keys()].filter((path) => !answers.has(keyOf(path)));
    if (fresh.length > 0) {
      const answer = await ask(overlay, fresh);
      for (const path of fresh) answers.set(keyOf(path), answer);
    }
    const answerOn = (path: string): Answer => (overlay.has(path) && answers.get(keyOf(path))) || first;
    const all = [...new Set([first, ...[...overlay.keys()].map(answerOn)])];
    const ownOf = <T extends { file: string }>(answer: Answer, sites: T[]): T[] =>
      sites.filter(({ file }) => answerOn(file) === answer);
    return {
      ...first,
      findings: all
        .flatMap((answer) => answer.findings.map((finding) => ({ ...finding, sites: ownOf(answer, finding.sites) })))
        .filter(({ sites }) => sites.length > 0),
      changes: new Map(all.flatMap(({ changes }) => [...changes])),
      coverage: {
        ...first.coverage,
        unchecked: all.flatMap((answer) => ownOf(answer, answer.coverage.unchecked)),
        skipped: uniqueBy(
          all.flatMap(({ coverage }) => coverage.skipped),
          ({ name }) => name,
        ),
      },
    };
  };
}
