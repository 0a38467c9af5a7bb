import { sortedUnique } from '../../../host/collections.ts';
import { isFunction } from '../../../usage/syntax/tree.ts';
import { implementationOf } from './definitions.ts';
import type { Versions } from './destinations.ts';
import { fingerprintOf } from './likeness.ts';
import type { PackageCode } from './package-code.ts';
import type { Successor } from './successors.ts';

const HOLDS_OPTIONS = /(?:opt(?:ion)?s|config|cfg|settings|props|params|args)$/i;
const MOST_READERS = 12;

/** What a package's code says takes the place of an option or a prop. */
export function keysAfter(name: string, versions: Versions): Successor[] {
  if (!/^\w+$/.test(name)) return [];
  const only = (names: string[], evidence: (next: string) => string): Successor[] => {
    const [next, rival] = sortedUnique(names.filter((one) => one !== name));
    return next === undefined || rival !== undefined ? [] : [{ name: next, evidence: evidence(next) }];
  };
  return [
    ...only(standIns(name, versions), (next) => `the old version reads ${name} as another name for ${next}`),
    ...only(readInItsPlace(name, versions), (next) => `the same code now reads ${next} where it read ${name}`),
  ];
}

/** As in `options.next ?? options.old`, `{ old, next = old }` and `options.next = options.old`. */
function standIns(name: string, { before, after }: Versions): string[] {
  const end = String.raw`(?=\s*(?:[;,)}\n]|\?\?|\|\|))`;
  const start = String.raw`(?<=[=(,:]\s*|return )(?<owner>[\w$.]+)\??\.`;
  const patterns = [
    String.raw`${start}(?<next>\w+) (?:\?\?|\|\||=|\?\?=) \k<owner>\??\.${name}${end}`,
    String.raw`${start}${name} (?:\?\?|\|\|) \k<owner>\??\.(?<next>\w+)${end}`,
    String.raw`(?<![\w$.])(?<owner>[\w$]+)\.(?<next>\w+) (?:\?\?)?= \k<owner>\.${name}${end}`,
    String.raw`[{,]\s*${name},[^{}]{0,400}?(?<![\w$.])(?<next>\w+) = ${name}${end}`,
  ];
  const foundIn = ({ code }: Versions['after']): string[] =>
    patterns
      .flatMap((pattern) => matchesIn(code, name, pattern))
      .flatMap(({ groups }) => (HOLDS_OPTIONS.test(groups?.owner ?? 'options') ? (groups?.next ?? []) : []));
  // A fallback that the new version has too is no old name on its way out.
  const [was, now] = [foundIn(before), foundIn(after)];
  return was.filter((next) => !now.includes(next));
}

function readInItsPlace(name: string, { before, after }: Versions): string[] {
  const word = `.${name}`;
  const readers = before.code
    .inFilesWith(name, /^/, false)
    .filter((one) => isFunction(implementationOf(one).node) && fingerprintOf(one).includes(word));
  return readers.slice(0, MOST_READERS).flatMap((reader) => {
    const was = fingerprintOf(reader);
    return after.code.named(reader.name).flatMap((one) => {
      const now = fingerprintOf(one);
      const next = now[was.indexOf(word)] ?? '';
      const isRenamed = was.map((token) => (token === word ? next : token)).join() === now.join();
      return isRenamed && next.startsWith('.') && !was.includes(next) ? next.slice(1) : [];
    });
  });
}

/** Whether the code multiplies, divides or negates one key's value otherwise than the other's. */
export function areConvertedApart(name: string, next: string, { before, after }: Versions): boolean {
  const [was, now] = (
    [
      [before, name],
      [after, next],
    ] as const
  ).map(([{ code }, key]) => {
    const scaled = String.raw`(?<![\w$])${key}(?: (?:\?\?|\|\|) [\w.]+)?\)? ?([*/]) ?(\d[\d_.e]*)|(\d[\d_.e]*) ?(\*) ?\(?[\w$.?]*\b${key}\b`;
    return /^\w+$/.test(key)
      ? sortedUnique(matchesIn(code, key, scaled).map((found) => found.slice(1).filter(Boolean).sort().join(''))).join()
      : '';
  });
  const negated = String.raw`\b${next}(?:[:=]| =| \?\?) !(?!!)[\w$.]*\b${name}\b`;
  return was !== now || (/^\w+$/.test(name + next) && matchesIn(before.code, name, negated).length > 0);
}

/** Only the stretches around the word are searched, since a bundle is long. */
function matchesIn(code: PackageCode, word: string, pattern: string): RegExpExecArray[] {
  const [near, wanted] = [new RegExp(String.raw`\b${word}\b`, 'g'), new RegExp(pattern, 'g')];
  return [...code.texts].flatMap(([path, text]) =>
    path.endsWith('ts')
      ? []
      : [...text.matchAll(near)].flatMap(({ index }) => [
          ...text.slice(Math.max(0, index - 120), index + 500).matchAll(wanted),
        ]),
  );
}
