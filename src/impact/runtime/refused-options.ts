import { isObject } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { entriesOfValue } from '../configs/computed.ts';
import { type Entry, kindOf, nameOf } from '../configs/entries.ts';
import { isBelowKey, refusedBySchema } from '../configs/keys.ts';
import { type Outline, answersOn } from '../configs/outline.ts';
import { Versions } from '../configs/versions.ts';
import type { Symptom } from '../detection.ts';
import type { Side } from '../job.ts';
import type { Machine } from '../symbolic/machine.ts';
import { attempt } from '../symbolic/observe/attempt.ts';
import { type CallObservation, textOf } from '../symbolic/observe/observations.ts';
import { ownKeys } from '../symbolic/properties.ts';
import {
  SOME_NUMBER,
  SOME_STRING,
  Shape,
  type Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  isCallable,
} from '../symbolic/values.ts';
import { parametersOf } from './call-pair.ts';
import { type Executions, shortName, siteOf, throwing, wordsOf } from './executions.ts';

const REFUSES = /\b(?:invalid|unknown|unrecognized|unsupported|unexpected) (?:option|key|property|config)/i;
const ABOUT_A_VALUE = /\b(?:must|should|expected|instance|type)\b/i;
const FEWEST_SIBLINGS = 2;

/**
 * Finds arguments that a package's validation rejects, in cases where interpreting the call does not reach the throw.
 */
export function refusedOptions(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  const versions = new Versions(runs.workspace);
  return [...after.observer.calls.values()].flatMap((now) => {
    const was = before.observer.calls.get(now.node);
    if (!was?.worked || was.thrown || now.thrown || now.isGuarded) return [];
    return now.args.flatMap((arg, index) =>
      arg instanceof Shape
        ? [
            ...bySchema(runs, was, now, index),
            ...byShippedSchema(runs, versions, now, arg),
            ...byChecker(runs, now, arg),
            ...whenGiven(runs, was, now, index),
          ]
        : [],
    );
  });
}

/** The validator is generated at run time and can't be interpreted, so its schema is read instead. */
function bySchema(runs: Executions, was: CallObservation, now: CallObservation, index: number): Symptom[] {
  const outlineOf = (side: Side, { args }: CallObservation): Outline | undefined => {
    const schema = runs.machines[side].observer.validated.get(args[index]);
    return isObject(schema) ? { source: 'its schema', schema } : undefined;
  };
  const [after, node] = [outlineOf('after', now), now.node.arguments[index]];
  if (!after || !node) return [];
  const outlines = { before: outlineOf('before', was), after };
  const siteAt = siteOf.bind(null, runs);
  const site = siteAt({ node, source: now.source });
  const all = entriesOfValue(runs.machines.after, now.args[index], site, siteAt);
  // A validator may take a list for several objects of options.
  const isList = all[0] && kindOf(all[0].value) === 'array' && answersOn(all[0], outlines).after === 'value-refused';
  const entries = isList ? all.slice(1).map((entry) => ({ ...entry, path: entry.path.slice(1) })) : all;
  const refused = entries.filter((entry) => {
    const { before, after: answer } = answersOn(entry, outlines);
    return answer.endsWith('refused') && !before.endsWith('refused');
  });
  const path = shortName(now.name);
  const symptomAt = (entry: Entry | undefined): Symptom => {
    const name = entry ? nameOf(entry) : '';
    const isKey = entry && answersOn(entry, outlines).after === 'key-refused';
    return {
      target: now.target,
      level: 'breaking',
      basis: 'code',
      change: isKey
        ? { kind: 'option-removed', name, owner: null, path, now: 'refused' }
        : { kind: 'call-throws', name: path, owner: null, path, statement: name, throws: '', always: true },
      proof: `Today's code accepts this call. The new version holds it against a schema, which refuses ${name ? `\`${name}\` as it is here` : 'such an argument'}.`,
      sites: [entry?.site ?? site],
    };
  };
  if (isList && refused.length > 0) return [symptomAt(undefined)];
  return refused.filter((entry) => !refused.some((outer) => isBelowKey(entry, outer))).map(symptomAt);
}

/**
 * Checks the options of a package's main function if its validator was not reached. The schema is found by the option
 * names.
 */
function byShippedSchema(runs: Executions, versions: Versions, call: CallObservation, options: Shape): Symptom[] {
  const { callee, target, source, node } = call;
  const m = runs.machines.after;
  const isMain = callee instanceof Shape && m.modules.surfaces.has(callee);
  if (!isMain || options.home?.target || m.observer.validated.has(options)) return [];
  const site = siteOf(runs, { node, source });
  const pair = versions.acrossMajor(site.file, target);
  if (!pair) return [];
  // The package may have added its defaults to the object by now.
  const written: unknown[] = [...options.cells].flatMap(([key, cell]) => (cell.written ? [key] : []));
  if (written.length < FEWEST_SIBLINGS) return [];
  const entries = entriesOfValue(m, options, site, siteOf.bind(null, runs)).filter(({ path }) =>
    written.includes(path[0]),
  );
  return refusedBySchema(versions, pair, entries).map((sign) => ({ ...sign, target }));
}

/**
 * Finds the validating function by the option names, and interprets it in both versions with each key that it no longer
 * mentions.
 */
function byChecker(runs: Executions, { target, name: callee }: CallObservation, options: Shape): Symptom[] {
  const { before, after } = runs.machines;
  const keys = options.home?.target ? [] : ownKeys(after, options).items;
  if (keys.length <= FEWEST_SIBLINGS || !runs.vocabularies.after(target).says(REFUSES)) return [];
  const [old, fresh] = [before, after].map((m) => checkerOf(m, target, keys));
  if (!old || !fresh || old.callee.name !== fresh.callee.name) return [];
  return old.keys.flatMap((name): Symptom | [] => {
    const written = options.cells.get(name)?.written;
    if (!written || fresh.keys.includes(name)) return [];
    const thrown = !refusalOf(before, old, name) && refusalOf(after, fresh, name);
    if (!thrown || !wordsOf(runs, thrown).includes(name)) return [];
    const path = shortName(callee);
    return {
      target,
      level: 'breaking',
      basis: 'code',
      change: { kind: 'option-removed', name, owner: path.split('.').at(-1) ?? null, path, now: 'refused' },
      proof: `Today's ${old.callee.name} reads these options and takes ${name}. The new version's ${throwing(runs, thrown)}.`,
      sites: [siteOf(runs, written)],
    };
  });
}

/**
 * A package often passes over an option whose value is missing, so an unknown value hides that its key is refused. The
 * call is made again with a text for each unknown value. A key that the error names is then tried with every kind.
 */
function whenGiven(runs: Executions, was: CallObservation, now: CallObservation, index: number): Symptom[] {
  const { before, after } = runs.machines;
  const open = [...(now.args[index] as Shape).cells].flatMap(([name, { written, content }]) =>
    typeof name === 'string' && written && content instanceof Unknown && !content.type ? { name, written } : [],
  );
  if (open.length === 0 || isTypeScriptFile(now.source.path) || !runs.crossesMajor(now.target)) return [];
  const thrown = refusalWith(after, now, index, new Map(open.map(({ name }) => [name, SOME_STRING])));
  const message = thrown?.at ? wordsOf(runs, thrown) : '';
  if (!thrown || ABOUT_A_VALUE.test(message)) return [];
  const refusalsOf = (m: Machine, call: CallObservation, name: string): (Thrown | undefined)[] =>
    samplesIn(m).map((value) => refusalWith(m, call, index, new Map([[name, value]])));
  const path = shortName(now.name);
  return open
    .filter(({ name }) => message.split(/[^\w$]+/).includes(name))
    .filter(({ name }) => !refusalsOf(after, now, name).includes(undefined))
    .filter(({ name }) => refusalsOf(before, was, name).includes(undefined))
    .map(({ name, written }) => ({
      target: now.target,
      level: 'possible',
      basis: 'code',
      change: { kind: 'option-removed', name, owner: path.split('.').at(-1) ?? null, path, now: 'refused' },
      proof: `Today's code takes ${name}. Where it has any value, the new version's code ${throwing(runs, thrown)}.`,
      sites: [siteOf(runs, written)],
    }));
}

/** What a call throws where its argument at `index` has these values. */
function refusalWith(
  m: Machine,
  { node, callee, self, args }: CallObservation,
  index: number,
  values: Map<unknown, Value>,
): Thrown | undefined {
  const options = args[index];
  let thrown: Thrown | undefined;
  if (!(options instanceof Shape)) return undefined;
  m.heap.probe(() => {
    // What a spread may add is left out, since only the written keys are on trial.
    const written = Object.assign(
      m.copyOf(options, (member, key) => values.get(key) ?? member),
      { open: false },
    );
    const given = args.with(index, written);
    const call = (): Value =>
      node.type === 'NewExpression' ? m.construct(callee, given) : m.call(callee, self, given);
    const outcome = attempt(m, () => m.budget.allot('rehearsal', call));
    thrown = outcome.thrown ?? outcome.doubted;
  });
  return thrown;
}

function samplesIn(m: Machine): Value[] {
  return [SOME_STRING, SOME_NUMBER, true, m.object(), m.array([]), m.realm.modelled(() => UNKNOWN)];
}

interface Checker {
  callee: Shape;
  /** Which parameter takes the options, and those of their keys that it names. */
  position: number;
  keys: string[];
}

function checkerOf(m: Machine, target: string, all: string[]): Checker | undefined {
  const scopes = [...m.modules.scopes.values()].filter(({ source }) => source.target === target);
  const checkers = scopes.flatMap((scope) =>
    scope.contents().flatMap((callee): Checker | [] => {
      if (!isCallable(callee) || !callee.closure) return [];
      const code = textOf({ node: callee.closure.node, source: callee.closure.scope.source });
      const keys = all.filter((key) => code.includes(key) && new RegExp(`[.'"]${literalPattern(key)}\\b`).test(code));
      const parameters = keys.length >= FEWEST_SIBLINGS && keys.length * 2 >= all.length ? parametersOf(callee) : [];
      const position = Array.isArray(parameters) ? parameters.findIndex((one) => /^(?:opt|conf)/i.test(one)) : -1;
      return position < 0 ? [] : { callee, position, keys };
    }),
  );
  return checkers.sort((left, right) => right.keys.length - left.keys.length)[0];
}

/** The value is left undefined, so that only the key can be at fault. */
function refusalOf(m: Machine, { callee, position }: Checker, key: string): Thrown | undefined {
  let thrown: Thrown | undefined;
  m.heap.probe(() => {
    const args: Value[] = Array.from({ length: position + 4 }, () => UNKNOWN);
    args[position] = m.realm.record({ [key]: undefined });
    ({ thrown } = attempt(m, () => m.budget.allot('call', () => m.call(callee, undefined, args))));
  });
  return thrown;
}
