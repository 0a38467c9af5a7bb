import { posix } from 'node:path';
import { isObject, objectOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { entriesOf } from '../../modules/resolve.ts';
import { BUNDLER } from '../../modules/rules.ts';
import type { Side } from '../job.ts';
import { dataOf } from '../symbolic/models/primitives.ts';
import { memberOf } from '../symbolic/observe/attempt.ts';
import { type Entry, below, kindOf } from './entries.ts';
import { holdAgainst, openAmong } from './keys.ts';
import type { Outline } from './outline.ts';
import type { PackageText } from './package-text.ts';
import { OFF } from './shared-rules.ts';
import { type ConfigOutcome, type Pair, type Versions, mainOf, offers, signAt } from './versions.ts';

const RULE_FILE = /\/rules\/([\w-]+)(?:\/index)?\.[cm]?js$/;
const SEVERITIES = new Set<unknown>([0, 1, 2, 'off', 'warn', 'error', true, false, null]);

/** Where in its path a rule's name stands, or 0. */
export function ruleStepOf({ path }: Entry): number {
  return path.findIndex((step, index) => step === 'rules' && typeof path[index + 1] === 'string') + 1;
}

export function isRuleOrTable(entry: Entry): boolean {
  return ruleStepOf(entry) > 0 || (entry.path.at(-1) === 'rules' && kindOf(entry.value) === 'object');
}

/**
 * Checks a package's lint rules against both versions. The linter's own rules have no prefix, and a plugin's have its
 * name.
 */
export function holdRules(versions: Versions, pair: Pair, entries: Entry[], isHost: boolean): ConfigOutcome[] {
  return entries.flatMap((entry) => {
    const step = ruleStepOf(entry);
    if (step === 0 || step !== entry.path.length - 1) return [];
    const [, prefix, name = ''] = /^(?:(.+)\/)?(.*)$/s.exec(String(entry.path[step])) ?? [];
    const isOwn = prefix === undefined ? isHost : !isHost && isPrefixOf(prefix, pair.before.root.name);
    // The same rule can be set in several branches of a config.
    const inside = below(entries, entry.path).filter(({ path }) => path.length > 0);
    return isOwn ? holdRule(versions, pair, name, entry, inside) : [];
  });
}

function isPrefixOf(prefix: string, packageName: string): boolean {
  const short = packageName.replace(/(^|\/)\w+-plugin(?:-|$)/, '$1').replace(/\/$/, '');
  return short === prefix || (short === packageName && packageName.replace(/^\w+-/, '') === prefix);
}

function holdRule(versions: Versions, pair: Pair, name: string, entry: Entry, inside: Entry[]): ConfigOutcome {
  const written = String(entry.path.at(-1));
  const [was, now] = [fileOf(pair.before, name), fileOf(pair.after, name)];
  const severity = kindOf(entry.value) === 'array' ? inside[0]?.value : entry.value;
  const inTable = (text: PackageText): boolean =>
    name.includes('-') &&
    text.find(name, new RegExp(`['"]${literalPattern(name)}['"]\\s*:\\s*(?!['"\\d\\s[])`)) !== undefined;
  const byWords = (): ConfigOutcome => ({ open: openAmong(versions, pair, inside).length > 0 ? [written] : [] });
  const hasFiles = pair.after.filesOf().some((path) => RULE_FILE.test(path));

  if (now === undefined && (hasFiles || !inTable(pair.after))) {
    const isListed = listsRule(versions, pair, 'after', name);
    if (isListed) return inside.length > 1 ? byWords() : {};
    // A host passes over a rule that is off, whether it has one of that name or not.
    if (severity === 'off' || severity === 0) return {};
    if (was === undefined && !inTable(pair.before)) return { open: [written] };
    const trace = pair.after.find(name, new RegExp(`['"\`]${literalPattern(name)}['"\`]\\s*[:,]`), [pair.after.root]);
    const isUnlisted = isListed === false && listsRule(versions, pair, 'before', name);
    const isGone = isUnlisted || (!trace && pair.after.isWhole && (hasFiles || was === undefined));
    const isOn = severity !== undefined && kindOf(severity) !== 'unknown' && !OFF.has(severity);
    const today = was ? `Today it is ${pair.before.mount.withoutLocations(was)}` : "Today's version lists that rule";
    const proof = `${today}, and the new version ${trace && !isGone ? `has only its name (${trace.file})` : 'has no such rule'}.`;
    const change = { kind: 'setting-refused', name: `rules.${written}`, value: null } as const;
    return signAt(entry.site, isGone && isOn ? 'breaking' : 'possible', change, proof);
  }
  if (SEVERITIES.has(severity) && (inside.length <= 1 || OFF.has(severity))) return {};
  if (!was || !now) return inside.length > 0 ? byWords() : { open: [written] };
  if (pair.before.mount.read(was) === pair.after.mount.read(now)) return {};

  const options = inside.flatMap(({ path: [first, ...rest], ...option }) =>
    typeof first === 'number' && first > 0 ? { ...option, path: [first - 1, ...rest] } : [],
  );
  const outlines = { before: optionsOf(versions, 'before', was), after: optionsOf(versions, 'after', now) };
  const { signs, left, doubted } = holdAgainst(outlines, options, OFF.has(severity) ? 'possible' : 'breaking', [
    'rules',
    written,
  ]);
  return { signs, open: openAmong(versions, pair, left, doubted).length > 0 || options.length === 0 ? [written] : [] };
}

function fileOf(text: PackageText, name: string): string | undefined {
  return text.filesOf().find((path) => RULE_FILE.exec(path)?.[1] === name);
}

/** Whether the `rules` that a package exports have it. Undefined where that can't be told. */
function listsRule(versions: Versions, pair: Pair, side: Side, name: string): boolean | undefined {
  const [entry] = entriesOf(pair[side].mount, pair[side].folder, '.', BUNDLER) ?? [];
  const isPlugin = pair[side].root.name.includes('plugin');
  return offers(isPlugin && entry ? versions.interpret(side, entry) : undefined, 'rules', name);
}

/** A rule's `meta.schema`: one schema for each option, or one for the list of them. */
function optionsOf(versions: Versions, side: Side, path: string): Outline | undefined {
  const rule = versions.interpret(side, path);
  if (!rule) return undefined;
  const m = rule.machine;
  const data = dataOf(m, memberOf(m, memberOf(m, mainOf(rule), 'meta'), 'schema'));
  const schema = Array.isArray(data) ? { type: 'array', items: data } : objectOf(data);
  return isObject(data) || Array.isArray(data)
    ? { source: `the schema of ${posix.basename(path)}`, schema }
    : undefined;
}
