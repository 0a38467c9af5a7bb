import { sortedUnique } from '../../../host/collections.ts';
import { literalPattern } from '../../../host/plain-text.ts';
import { closest, constantText, keyName, positionOf } from '../../../usage/syntax/tree.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import { respellingsOf, statementsIn } from '../evidence/own-words.ts';
import { adviceOn } from '../evidence/successors.ts';
import { bracesOf } from '../syntax/rename-taken.ts';
import { childOf, endOf, inserting, startOf, touches } from '../syntax/source-file.ts';
import type { Call } from '../syntax/uses.ts';
import { statementsOn } from '../work.ts';
import { plainTypeOf } from './arguments.ts';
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
        // The package's own complaint quotes it, and its code no longer has it.
        provesBreak: !knows(versions.after, word),
        doubt: doubt ?? (copies > 1 ? 'The line has this string more than once.' : undefined),
      }));
  });
}

/** An option's plain value, which the old code itself put into an object, where the new code only takes the object. */
export function expandShorthands(spot: Spot): Draft[] {
  const { file, versions } = spot;
  if (!versions) return [];
  return file.paths.flatMap((path) => {
    const { node, parent } = path;
    const call = parent?.key === 'arguments' ? parent.parent : null;
    if (node.type !== 'ObjectProperty' || !call) return [];
    const [option, typeName] = [keyName(node.key, node.computed), plainTypeOf(file, childOf(path, node.value))];
    // Another call on the line may have an option of the same name.
    const { callee } = call.node as Call['node'];
    const starts = [node, node.value, call.node, callee, ...('property' in callee ? [callee.property] : [])].map(
      positionOf,
    );
    const lines = spot.sites.flatMap(({ line, column }) =>
      starts.some((one) => one.line === line && one.column === column) ? line : [],
    );
    if (!option || !typeName || lines.length === 0) return [];
    const [key, rival] = shorthandKeys(option, typeName, versions.before);
    if (key === undefined || rival !== undefined || shorthandKeys(option, typeName, versions.after).length > 0)
      return [];
    const [open, close] = bracesOf(file);
    const start = `${node.shorthand ? `${option}: ` : ''}${open}${key}: `;
    return {
      lines,
      splices: [inserting(startOf(node.value), start), inserting(endOf(node.value), close)],
      evidence: [`the old code itself took a ${typeName} in ${option} as its ${key}`],
      provesBreak: true,
    };
  });
}

/** The keys under which a version's code stores an option's value, once it has found that to be of this plain type. */
function shorthandKeys(option: string, typeName: string, { code }: PackageSurface): string[] {
  const value = String.raw`(?:[\w$]+\.)*${literalPattern(option)}`;
  const test = String.raw`(?:typeof ?${value} ?===? ?['"]${typeName}['"]|\bis[\w$.]*${typeName}\(${value}\))`;
  const stores = String.raw`${value}(?: ?= ?\{\s*([\w$]+): ?${value},?\s*\}|\.([\w$]+) ?= ?${value}\b(?![.(]))`;
  const pattern = new RegExp(String.raw`\bif ?\(${test}\)\s*(?:\{\s*${stores};?\s*\}|${stores};)`, 'gi');
  const texts = [...code.texts.values()].filter((text) => text.includes(option));
  return sortedUnique(
    texts.flatMap((text) => [...text.matchAll(pattern)].flatMap((found) => found.slice(1).find(Boolean) ?? [])),
  );
}

function knows({ code }: PackageSurface, word: string): boolean {
  return [...code.texts.values()].some((text) => text.includes(word));
}
