import { counted, firstFew } from '../../host/plain-text.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Sides } from '../job.ts';
import type { Machine } from '../symbolic/machine.ts';
import type { ModuleHost } from '../symbolic/modules.ts';
import { fromData } from '../symbolic/models/primitives.ts';
import { memberOf } from '../symbolic/observe/attempt.ts';
import { elementsOf, ownKeys } from '../symbolic/properties.ts';
import type { Source } from '../symbolic/scope.ts';
import { Shape, type Value, isPrimitive } from '../symbolic/values.ts';

/** A config that a package shares, as the interpreter has it. */
export interface Shared {
  machine: Machine;
  host: ModuleHost;
  value: Value;
}

export const OFF = new Set<unknown>([0, 'off', false, null]);
/** Where a list of bases is computed, these strings of its file are taken to be in it. */
const MAY_BE_BASE = /['"](\.\.?\/[^'"]+|[^'"\s]*config[^'"\s]*)['"]/g;
const MOST_NAMED = 20;

/** The rules that a shared config now turns on, and that the project's config, whose text is `own`, does not set itself. */
export function addedRules(name: string, configs: Sides<Shared>, own: string, site: Site): Omit<Symptom, 'target'>[] {
  const now = rulesOn(configs.after);
  const was = now.on.size > 0 ? rulesOn(configs.before) : now;
  const isSet = (rule: string): boolean => [`'${rule}'`, `"${rule}"`, ` ${rule}:`].some((key) => own.includes(key));
  const rules = was.isWhole ? [...now.on].filter((rule) => !was.on.has(rule) && !isSet(rule)).sort() : [];
  if (rules.length === 0) return [];
  const proof = `The new version turns on ${counted(rules.length, 'rule')} that today's does not, which your files may fail: ${firstFew(rules, MOST_NAMED)}.`;
  return [{ level: 'possible', basis: 'data', change: { kind: 'rules-added', name, rules }, proof, sites: [site] }];
}

/** How a shared config has changed its form, as when one for the older kind of config file is now for the newer. */
export function reshaping({ before, after }: Sides<Shared>): string | undefined {
  const formOf = (value: Value): string | undefined =>
    value instanceof Shape ? { array: 'a list', object: 'an object' }[value.kind as string] : undefined;
  const [was, now] = [before, after].map(({ machine, value }) => ({
    whole: formOf(value),
    plugins: formOf(memberOf(machine, value, 'plugins')),
  }));
  if (was?.whole && now?.whole && was.whole !== now.whole) return `Today it is ${was.whole}, and now ${now.whole}.`;
  if (was?.plugins && now?.plugins && was.plugins !== now.plugins)
    return `Today its plugins are ${was.plugins}, and now ${now.plugins}.`;
  return undefined;
}

/** What comes later in a list, or after the bases, has the last word. */
function rulesOn({ machine: m, host, value }: Shared): { on: Set<string>; isWhole: boolean } {
  const found = { on: new Set<string>(), isWhole: true };
  const seen = new Set<Shape>();
  const readBase = (from: Source, specifier: string): void => {
    const base = host.find(from, specifier, 'require');
    if (base.kind === 'data') return read(fromData(m, base.data));
    const exported = base.kind === 'source' ? m.modules.enter(base.source).value : undefined;
    read(memberOf(m, exported, 'default') ?? exported);
  };
  const read = (config: Value): void => {
    if (!(config instanceof Shape) || seen.has(config)) return;
    seen.add(config);
    if (config.kind === 'array') return elementsOf(m, config).items.forEach(read);
    const [bases, rules] = [memberOf(m, config, 'extends'), memberOf(m, config, 'rules')];
    const { home } = config;
    const listed = bases instanceof Shape ? elementsOf(m, bases) : { items: [bases ?? []].flat(), more: false };
    const isComputed = listed.more || listed.items.some((one) => typeof one !== 'string');
    const names = isComputed ? [...(home?.text ?? '').matchAll(MAY_BE_BASE)].map(([, one]) => one) : listed.items;
    for (const base of names) if (home && typeof base === 'string') readBase(home, base);
    const { items, more } = ownKeys(m, rules);
    found.isWhole &&= !more;
    for (const rule of items) {
      const setting = memberOf(m, rules, rule);
      const severity = setting instanceof Shape && setting.kind === 'array' ? memberOf(m, setting, '0') : setting;
      if (OFF.has(severity)) found.on.delete(rule);
      else if (severity !== undefined && isPrimitive(severity)) found.on.add(rule);
    }
  };
  read(value);
  return found;
}
