import { closest, constantText } from '../../../usage/syntax/tree.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import { respellingsOf, statementsIn } from '../evidence/own-words.ts';
import { adviceOn } from '../evidence/successors.ts';
import { endOf, startOf, touches } from '../syntax/source-file.ts';
import { statementsOn } from '../work.ts';
import { type Draft, type Spot, linesAt } from './spot.ts';

/** A string that the package now refuses by name, where it has the same word in another spelling, or states a rename. */
export function renameLiterals(spot: Spot): Draft[] {
  const { file, finding, change, clues, versions } = spot;
  const complaint =
    change.kind === 'call-throws' ? change.throws : change.kind === 'type-changed' ? change.message : '';
  if (!versions) return [];
  return file.paths.flatMap((path) => {
    const word = constantText(path.node);
    if (!word || /^(?:key|property)$/.test(path.key) || !complaint.split(/[^\w$-]+/).includes(word)) return [];
    const holder = closest(path, ({ node }) => /^(?:Call|New)Expression$|^JSXAttribute$|Declarator$/.test(node.type));
    const lines = holder ? linesAt(spot, holder.node) : [];
    if (lines.length === 0 || !knows(versions.before, word)) return [];
    const copies = file.paths.filter(({ node }) => constantText(node) === word && touches(node, lines)).length;
    const statements = [...statementsOn(finding, change, clues), ...statementsIn(word, [], versions)];
    const { successors, doubtful } = adviceOn(word, statements, true);
    return [...successors, ...respellingsOf(word, versions), ...doubtful]
      .filter(({ name }) => knows(versions.after, name))
      .map(({ name, evidence, doubt }) => ({
        lines,
        splices: [{ start: startOf(path.node) + 1, end: endOf(path.node) - 1, text: name }],
        evidence: [evidence],
        doubt: doubt ?? (copies > 1 ? 'The line has this string more than once.' : undefined),
      }));
  });
}

function knows({ code }: PackageSurface, word: string): boolean {
  return [...code.texts.values()].some((text) => text.includes(word));
}
