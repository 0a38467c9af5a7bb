import { uniqueBy } from '../../host/collections.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Proposal } from './proposals.ts';

type Overlay = Map<string, string>;

/**
 * Checks edits without checking the project again. Only files with a text that is new to it are asked about, and the
 * other files keep what `first` said of them. So it only sees what an edit does to another file where it is meant for that.
 */
export function fileByFile(
  first: Answer,
  proposals: Proposal[],
  ask: (overlay: Overlay, within: string[]) => Promise<Answer>,
): (overlay: Overlay) => Promise<Answer> {
  const answers = new Map<string, Answer>();
  return async (overlay) => {
    const distant = proposals.flatMap(({ file, foundAt }) =>
      foundAt && overlay.has(file) ? { file, for: foundAt.file } : [],
    );
    const keyOf = (path: string): string =>
      JSON.stringify([
        path,
        overlay.get(path),
        distant.flatMap((one) => (one.for === path ? overlay.get(one.file) : [])),
      ]);
    const touched = new Set([...overlay.keys(), ...distant.map((one) => one.for)]);
    const fresh = [...touched].filter((path) => !answers.has(keyOf(path)));
    if (fresh.length > 0) {
      const answer = await ask(overlay, fresh);
      for (const path of fresh) answers.set(keyOf(path), answer);
    }
    const answerOn = (path: string): Answer => (touched.has(path) && answers.get(keyOf(path))) || first;
    const all = [...new Set([first, ...[...touched].map(answerOn)])];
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
