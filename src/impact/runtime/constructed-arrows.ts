import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { attempt } from '../symbolic/observe/attempt.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { UNKNOWN, isCallable } from '../symbolic/values.ts';
import { type Executions, shortName, siteOf } from './executions.ts';

const GIVEN_NAME = /\b([A-Z][\w$]*)(?:\s*[:=]|['"],)\s*$/;
/** A global with such a name is a class of the platform, which any package may construct. */
const MADE_GLOBAL = /(?:\b(?:global(?:This)?|window)\.|Global\(\s*['"])[A-Z][\w$]*(?:\s*=|['"],)\s*$/;
const STANDS_IN = /\b(?:mock|doMock)\(/;

/**
 * Finds arrow functions that a package wraps and the project calls with `new`. They throw once the wrapper forwards the
 * `new`.
 */
export function constructedArrows(runs: Executions): Symptom[] {
  const { machines, workspace } = runs;
  const constructs = (name: string, files: Iterable<string>): boolean =>
    [...files].some((file) => workspace.mounts.before.read(file)?.includes(`new ${name}(`));
  const importedBy = (path: string): Set<string> => {
    const files = new Set([path]);
    for (const file of files) for (const imported of workspace.imports.files.get(file) ?? []) files.add(imported);
    return files;
  };
  return [...machines.after.observer.calls.values()].flatMap((now): Symptom | [] => {
    const { node, source, target } = now;
    const position = node.arguments.findIndex(({ type }) => type === 'ArrowFunctionExpression');
    const [arrow, start] = [node.arguments[position], node.start ?? 0];
    const preceding = arrow ? source.text.slice(Math.max(start - 100, 0), start) : '';
    const name = GIVEN_NAME.exec(preceding)?.[1];
    const was = machines.before.observer.calls.get(node);
    if (!arrow || !name || !was) return [];
    const isGlobal = MADE_GLOBAL.test(preceding);
    if (!isGlobal && !constructs(name, workspace.job.files)) return [];
    if (
      fateOf(machines.after, now, position) !== 'constructed' ||
      fateOf(machines.before, was, position) === 'constructed'
    )
      return [];
    const path = shortName(now.name);
    // A test that puts it in the place of a class, and loads code that constructs that class.
    const isSure =
      (isGlobal || STANDS_IN.test(source.text.slice(0, start))) && constructs(name, importedBy(source.path));
    return {
      target,
      level: isSure ? 'breaking' : 'possible',
      basis: 'code',
      change: { kind: 'argument-unfit', name: 'new', owner: path.split('.').at(-1) ?? null, path, argument: '() => …' },
      proof: `This stands for ${name}, which is used with \`new\`. The new version hands that \`new\` on to this function, and an arrow function throws under it.`,
      sites: [siteOf(runs, { node: arrow, source })],
    };
  });
}

/**
 * Whether the wrapper that a call returns will call or construct the function that it wraps, when it is used with
 * `new`.
 */
function fateOf(m: Machine, { callee, self, args }: CallObservation, position: number): string | undefined {
  let fate: string | undefined;
  m.heap.probe(() => {
    const listener = m.realm.modelled((_, _self, _args, newTarget) => {
      fate ??= newTarget ? 'constructed' : 'called';
      return UNKNOWN;
    });
    const lent = args.map((arg, index) => (index === position ? listener : arg));
    const { result } = attempt(m, () => m.budget.allot('call', () => m.call(callee, self, lent)));
    if (isCallable(result)) attempt(m, () => m.budget.allot('call', () => m.construct(result, [])));
  });
  return fate;
}
