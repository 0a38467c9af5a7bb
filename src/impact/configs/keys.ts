import { sortedBy } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import type { Sides } from '../job.ts';
import { readsUnseenFiles } from './computed.ts';
import { type Entry, kindOf, nameOf } from './entries.ts';
import { type Outline, answersOn, keysOf } from './outline.ts';
import { isEnforced } from './schemas.ts';
import { type ConfigOutcome, type Pair, type Versions, isCompatible } from './versions.ts';

type Sign = NonNullable<ConfigOutcome['signs']>[number];

/**
 * Checks keys and values against a package's schema, then against its types, and then against the words in its code.
 */
export function holdKeys(
  versions: Versions,
  pair: Pair,
  entries: Entry[],
  place: string[],
  isLoaded = false,
): ConfigOutcome {
  const top = topKeysOf(entries);
  const signs = isLoaded && top.length > 0 ? newlyRefused(versions, pair, entries, place) : [];
  const doubted: Entry[] = [];
  const refused = entries.filter(({ site }) => signs.some(({ sites }) => sites.includes(site)));
  let left = entries
    .filter(({ path, value }) => path.length > 0 || kindOf(value) === 'unknown')
    .filter((entry) => !refused.some((one) => one === entry || isBelowKey(entry, one)));
  for (const kind of ['schemas', 'types'] as const) {
    if (left.length === 0 || top.length === 0) break;
    const { before, after, isProof } = outlinesFor(versions, pair, kind, top);
    const held = holdAgainst({ before, after }, left, isProof ? 'breaking' : 'possible', place);
    signs.push(...held.signs);
    doubted.push(...held.doubted);
    left = held.left;
    // Types say no more than the schema that they are made from.
    if (isProof) return { signs, ...leftOpen(versions, pair, left, doubted) };
  }
  const lost: Entry[] = [];
  for (const entry of left) {
    const proof = lost.some((one) => isBelowKey(entry, one)) ? undefined : fateOf(entry, pair);
    if (proof) lost.push(entry);
    const change = { kind: 'setting-refused', name: nameOf({ path: [...place, ...entry.path] }), value: null } as const;
    if (proof) signs.push({ level: 'possible', basis: 'names', change, proof, sites: [entry.site] });
  }
  return { signs, ...leftOpen(versions, pair, left, doubted) };
}

function leftOpen(versions: Versions, pair: Pair, left: Entry[], doubted: Entry[]): ConfigOutcome {
  const open = openAmong(versions, pair, left, doubted);
  // Deeper keys, and patterns, are the user's own words.
  const isKept = ({ path: [key, ...deeper] }: Entry): boolean =>
    typeof key === 'string' &&
    (deeper.length > 0 || /[*.]/.test(key) || (pair.before.spells(key) && pair.before.passesOn(key, pair.after)));
  return { open, isFamiliar: open.length > 0 && doubted.length === 0 && left.every(isKept) };
}

/**
 * Finds the keys that a plugin or loader now refuses. If it ships exactly one schema, that is what it validates its
 * options with. The keys work today, whether or not today's version validates them.
 */
function newlyRefused(versions: Versions, pair: Pair, entries: Entry[], place: string[]): Sign[] {
  const [old, [after, ...others]] = [
    versions.outlinesOf(pair.before, 'schemas'),
    versions.outlinesOf(pair.after, 'schemas'),
  ];
  if (!after || others.length > 0 || old.length > 1 || !isEnforced(after, pair.after)) return [];
  const before = old.find((one) => isEnforced(one, pair.before));
  return entries.flatMap((entry): Sign | [] => {
    const answers = entry.path.length === 1 && answersOn(entry, { before, after });
    if (!answers || answers.after !== 'key-refused' || answers.before.endsWith('refused')) return [];
    const change = { kind: 'setting-refused', name: nameOf({ path: [...place, ...entry.path] }), value: null } as const;
    const proof = `Today's version takes it. The new one holds its options against ${after.source}, which has no such key.`;
    return { level: 'breaking', basis: 'data', change, proof, sites: [entry.site] };
  });
}

/**
 * The entries that the new schema refuses. It only counts if the package enforces it, and if today's schema knows all
 * these keys.
 */
export function refusedBySchema(versions: Versions, pair: Pair, entries: Entry[]): Sign[] {
  const { isProof, ...outlines } = outlinesFor(versions, pair, 'schemas', topKeysOf(entries));
  const inner = entries.filter(({ path }) => path.length > 0);
  return isProof ? holdAgainst(outlines, inner, 'breaking', []).signs.filter(({ level }) => level === 'breaking') : [];
}

function topKeysOf(entries: Entry[]): string[] {
  return [...new Set(entries.flatMap(({ path }) => (typeof path[0] === 'string' ? path[0] : [])))];
}

function outlinesFor(
  versions: Versions,
  pair: Pair,
  kind: 'schemas' | 'types',
  keys: string[],
): Partial<Sides<Outline>> & { isProof: boolean } {
  const before = bestFit(versions.outlinesOf(pair.before, kind), keys);
  const offered = versions.outlinesOf(pair.after, kind);
  const same = offered.find(({ source }) => source === before?.source);
  const isKnown = kind === 'schemas' && before !== undefined && keys.every((key) => keysOf(before).includes(key));
  return { before, after: same ?? bestFit(offered, keys), isProof: isKnown && !!same && isEnforced(same, pair.after) };
}

/**
 * The names of the entries that stay unconfirmed, among those that no outline accepts. Within a compatible range, an
 * entry passes if no outline doubts it and the new code still has its key and its value.
 */
export function openAmong(versions: Versions, { before, after }: Pair, left: Entry[], doubted: Entry[] = []): string[] {
  const holds = (entry: Entry): boolean =>
    !doubted.includes(entry) &&
    (kindOf(entry.value) !== 'unknown' || !readsUnseenFiles(versions, entry.site.file)) &&
    [entry.path.at(-1), entry.value].every(
      (word) => typeof word !== 'string' || (/^[\w-]+$/.test(word) ? before.passesOn(word, after) : before.isWhole),
    );
  return (isCompatible(before.root.version, after.root.version) ? left.filter((one) => !holds(one)) : left).map(nameOf);
}

/** The entries that today's outline takes and the new one refuses, and those that the new one doubts or says nothing of. */
export function holdAgainst(
  outlines: Partial<Sides<Outline>>,
  entries: Entry[],
  level: Symptom['level'],
  place: string[],
): { signs: Sign[]; left: Entry[]; doubted: Entry[] } {
  const signs: Sign[] = [];
  const doubted: Entry[] = [];
  const refused: Entry[] = [];
  const left = entries.filter((entry) => {
    if (refused.some((one) => isBelowKey(entry, one))) return false;
    const { before, after } = answersOn(entry, outlines);
    // A key that both refuse is there for another tool.
    const isForeign = before === 'key-refused' && after === before;
    if (after === 'narrowed' || (after.endsWith('refused') && !isForeign)) doubted.push(entry);
    if (after === 'accepted') return false;
    if (after === 'open' || after === 'narrowed' || before !== 'accepted') return true;
    const name = nameOf({ path: [...place, ...entry.path] });
    const written = { object: '{…}', array: '[…]' }[kindOf(entry.value)] ?? JSON.stringify(entry.value);
    const value = after === 'value-refused' ? written : null;
    const proof = `Today ${outlines.before?.source} takes it, and in the new version ${outlines.after?.source} has no such ${value ? 'value' : 'key'}.`;
    const change = { kind: 'setting-refused', name, value } as const;
    signs.push({ level: after === 'unnamed' ? 'possible' : level, basis: 'data', change, proof, sites: [entry.site] });
    refused.push(entry);
    return false;
  });
  return { signs, left, doubted };
}

/**
 * The outline that names the most keys, and at least half of them. In a tie, one that is called a config wins, and then
 * the one with more keys.
 */
function bestFit(outlines: Outline[], keys: string[]): Outline | undefined {
  const scored = outlines.map((outline) => {
    const known = keysOf(outline);
    return { outline, width: known.length, hits: keys.filter((key) => known.includes(key)).length };
  });
  return sortedBy(
    scored.filter(({ hits }) => hits * 2 >= keys.length),
    ({ hits }) => -hits,
    ({ outline }) => Number(!/config/i.test(outline.source)),
    ({ width }) => -width,
  )[0]?.outline;
}

export function isBelowKey({ path }: Entry, outer: Entry): boolean {
  return outer.path.length < path.length && outer.path.every((step, index) => path[index] === step);
}

function fateOf({ path }: Entry, { before, after }: Pair): string | undefined {
  const key = path.at(-1);
  // Deeper keys are often the user's own words.
  if (typeof key !== 'string' || path.length > 2 || !/^[a-z]\w{3,}$/i.test(key) || !before.spells(key))
    return undefined;
  if (!after.spells(key))
    return after.isWhole ? `Today's code has the word ${key}, and the new code has it nowhere.` : undefined;
  const message = after.retirementOf(key);
  // A key that is an ordinary word only counts if the message puts it in quotes.
  return message && /^['"]|^\w*[A-Z]/.test(message.text) && !before.retirementOf(key)
    ? `The new code says "${message.text}" (${message.file}).`
    : undefined;
}
