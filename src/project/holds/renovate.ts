import { posix } from 'node:path';
import picomatch from 'picomatch';
import validRange from 'semver/ranges/valid.js';
import { groupBy } from '../../host/collections.ts';
import { type JsonObject, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import {
  type HeldPackage,
  type Hold,
  type HoldFinder,
  UPDATE_TYPES,
  type UpdateType,
  holdOutside,
  holdWithin,
  inRange,
  rangeOfUpdate,
} from './hold.ts';
import { type Matcher, UnreadableRule, slashedRegex } from './patterns.ts';
import type { ToolFile } from './tool-file.ts';

type Facts = Record<'package' | 'dep' | 'type' | 'file' | 'manager' | 'category' | 'version', string>;

interface Rule {
  applies(facts: Facts): boolean;
  types: UpdateType[];
  /** Undefined where the rule leaves it as it was. */
  enabled: boolean | undefined;
  allowed: Hold | undefined;
  ignored: string[];
  reason: string | null;
}

/** The conditions that are lists of patterns, each with the fact that it tests. Older spellings are still in use. */
const LISTS: Record<string, keyof Facts> = {
  matchDepTypes: 'type',
  depTypeList: 'type',
  matchFileNames: 'file',
  matchFiles: 'file',
  matchManagers: 'manager',
  managers: 'manager',
  matchDatasources: 'manager',
  datasources: 'manager',
  matchCategories: 'category',
  matchLanguages: 'category',
};
const NAME_KEY = /^(match|exclude)?(package|dep)(Names|Patterns|Prefixes)$/i;

/** Built-in presets that turn a kind of update off. */
const PRESETS: Record<string, JsonObject> = {
  ':disableMajorUpdates': { matchUpdateTypes: ['major'], enabled: false },
  ':disableDevDependencies': { matchDepTypes: ['devDependencies'], enabled: false },
  'helpers:disableTypesNodeMajor': { matchPackageNames: ['@types/node'], matchUpdateTypes: ['major'], enabled: false },
};
const BUILT_IN_PRESET =
  /^(?:abandonments|config|customManagers|default|docker|group|helpers|mergeConfidence|monorepo|npm|packages|preview|regexManagers|replacements|schedule|security|workarounds)?:/;

/** Rules apply in their order, so a later one can turn a package on again, or allow it other versions. */
export function renovateHolds(file: ToolFile): HoldFinder {
  const { source, data } = file;
  const sections = [data, objectOf(data.npm)];
  const presets = stringsOf(data.extends);
  for (const preset of presets.filter((name) => !BUILT_IN_PRESET.test(name))) {
    file.rule(`the preset ${preset}`, () => {
      throw new UnreadableRule('it is kept elsewhere');
    });
  }
  const implied = [
    ...presets.flatMap((name) => (Object.hasOwn(PRESETS, name) ? [objectOf(PRESETS[name])] : [])),
    ...sections.flatMap((section) => offByType(section, {})),
  ];
  const rules = [
    ...implied.map((rule) => ruleOf(rule, source)),
    ...sections
      .flatMap(({ packageRules }) => [packageRules ?? []].flat().map(objectOf))
      .flatMap((rule, index) =>
        [rule, ...offByType(rule, rule)]
          .filter(
            (each) => typeof each.enabled === 'boolean' || (each.allowedVersions ?? each.ignoreDeps) !== undefined,
          )
          .flatMap((each) => file.rule(`packageRules[${index}]`, () => ruleOf(each, source))),
      ),
  ];
  const ignored = sections.flatMap(({ ignoreDeps }) => stringsOf(ignoreDeps));

  return (subject) => {
    if (ignored.includes(subject.name)) return [holdWithin(null, { source })];
    return factsOf(subject, file).flatMap((facts) => {
      const matching = rules.filter((rule) => rule.applies(facts));
      const ignoring = matching.find((rule) => rule.ignored.includes(subject.name));
      if (ignoring) return [holdWithin(null, { source, reason: ignoring.reason })];
      const lastWord = (type: UpdateType): Rule | undefined =>
        matching.findLast(({ enabled, types }) => enabled !== undefined && types.includes(type));
      const off = UPDATE_TYPES.filter((type) => lastWord(type)?.enabled === false);
      const disabled = [...groupBy(off, lastWord)].map(([rule, types]) => {
        const refused = types.map((type) => rangeOfUpdate(type, subject.from));
        return holdOutside(refused, subject.from, { source, reason: rule?.reason });
      });
      return [...disabled, ...matching.flatMap(({ allowed }) => allowed ?? []).slice(-1)];
    });
  };
}

/** `"major": { "enabled": false }` is short for a rule on that kind of update. */
function offByType(section: JsonObject, conditions: JsonObject): JsonObject[] {
  return UPDATE_TYPES.flatMap((type) => {
    const { enabled } = objectOf(section[type]);
    return enabled === undefined
      ? []
      : [{ ...conditions, allowedVersions: undefined, ignoreDeps: undefined, matchUpdateTypes: [type], enabled }];
  });
}

function factsOf({ name, packageName, from, declarations }: HeldPackage, file: ToolFile): Facts[] {
  const common = { package: packageName, dep: name, manager: 'npm', category: 'js', version: from };
  const places = declarations.map(({ workspace, field }) => ({
    type: field,
    file: posix.join(file.folderOf(workspace), 'package.json'),
  }));
  return (places.length > 0 ? places : [{ type: '', file: '' }]).map((place) => ({ ...common, ...place }));
}

function ruleOf(rule: JsonObject, source: string): Rule {
  const reason = stringsOf(rule.description).join(' ') || null;
  const types = rule.matchUpdateTypes ?? rule.updateTypes;
  const conditions = [namesCondition(rule, 'package'), namesCondition(rule, 'dep')];
  const unknown: string[] = [];
  for (const [key, value] of Object.entries(rule)) {
    const fact = Object.hasOwn(LISTS, key) ? LISTS[key] : undefined;
    if (fact) {
      const matches = listMatcher(stringsOf(value));
      conditions.push((facts) => matches(facts[fact]));
    } else if (key === 'matchPaths' || key === 'paths') {
      const paths = stringsOf(value);
      conditions.push(({ file }) => paths.some((path) => file.includes(path) || globOrRegex(path)(file)));
    } else if (key === 'matchCurrentVersion') {
      const matches = versionMatcher(value);
      conditions.push(({ version }) => matches(version));
    } else if (/^(?:match|exclude|extends$|sourceUrl|baseBranch)/.test(key) && !NAME_KEY.test(key)) {
      if (key !== 'matchUpdateTypes') unknown.push(key);
    }
  }
  // What a rule for another ecosystem says is of no concern here.
  const isForeign = Object.entries(LISTS).some(
    ([key, fact]) => fact === 'manager' && key in rule && !listMatcher(stringsOf(rule[key]))('npm'),
  );
  if (unknown.length > 0 && !isForeign)
    throw new UnreadableRule(`apm can't tell what ${unknown.join(' and ')} would match`);
  const allowed = isForeign ? null : stringOf(rule.allowedVersions);
  return {
    applies: (facts) => conditions.every((condition) => condition(facts)),
    types: UPDATE_TYPES.filter((type) => types === undefined || stringsOf(types).includes(type)),
    enabled: typeof rule.enabled === 'boolean' ? rule.enabled : undefined,
    allowed:
      allowed === null ? undefined : { ...holdWithin(allowed, { source, reason }), allows: versionMatcher(allowed) },
    // Renovate reads these before it knows of any update, so a rule on a kind of update never applies them.
    ignored: types === undefined ? stringsOf(rule.ignoreDeps) : [],
    reason,
  };
}

/** Names, patterns and prefixes add up to one list, as Renovate's own migration makes them. */
function namesCondition(rule: JsonObject, fact: 'package' | 'dep'): (facts: Facts) => boolean {
  const patterns = Object.entries(rule).flatMap(([key, value]) => {
    const [, verb, about, form] = NAME_KEY.exec(key) ?? [];
    if (about?.toLowerCase() !== fact) return [];
    return stringsOf(value)
      .map((text) => (form === 'Prefixes' ? `${text}{/,}**` : form === 'Patterns' && text !== '*' ? `/${text}/` : text))
      .map((pattern) => (verb === 'exclude' ? `!${pattern}` : pattern));
  });
  const isStated = Object.keys(rule).some((key) => NAME_KEY.exec(key)?.[2]?.toLowerCase() === fact);
  const matches = listMatcher(patterns);
  return (facts) => !isStated || matches(facts[fact]);
}

/** One of the plain patterns must match, where there are any, and none of those with `!`. */
function listMatcher(patterns: string[]): Matcher {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).map(globOrRegex);
  const refused = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => globOrRegex(pattern.slice(1)));
  return (text) =>
    patterns.length > 0 &&
    (wanted.length === 0 || wanted.some((matches) => matches(text))) &&
    !refused.some((matches) => matches(text));
}

function globOrRegex(pattern: string): Matcher {
  if (pattern === '*' || pattern === '') return () => pattern === '*';
  // picomatch does not take a `**` after braces as crossing folders.
  const prefix = /^([^*{]*)\{\/,\}\*\*$/.exec(pattern)?.[1];
  if (prefix !== undefined) return (text) => text.startsWith(prefix);
  const matches = slashedRegex(pattern) ?? picomatch(pattern, { dot: true, nocase: true });
  return (text) => matches(text);
}

function versionMatcher(written: unknown): Matcher {
  const text = String(written);
  const expression = slashedRegex(text.replace(/^!/, ''));
  if (expression) return (version) => expression(version) !== text.startsWith('!');
  if (validRange(text, { loose: true }) === null || text.includes('{{'))
    throw new UnreadableRule(`${text} is not a range of versions`);
  return (version) => inRange(version, text);
}
