import type { Node } from '@babel/types';
import { constantText, walk } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import { namesIn } from '../symbolic/declarations.ts';
import { explore } from '../symbolic/explore.ts';
import { ITSELF } from '../symbolic/watch.ts';
import { type ArgumentObservation, textOf } from '../symbolic/observe/observations.ts';
import { type Executions, locationOf, shortName, siteOf, throwing } from './executions.ts';
import { meets, pairedLoans } from './loan-changes.ts';
import type { PackageSources } from './sources.ts';

/** Finds functions and classes of a target that the project passes to other code, and that are now plain objects. */
export function passedChanges(runs: Executions, sources: PackageSources): Symptom[] {
  const { machines } = runs;
  return [...machines.after.observer.passed.values()]
    .filter(({ node, isFunction }) => !isFunction && machines.before.observer.passed.get(node)?.isFunction)
    .flatMap((now): Symptom | [] => {
      const name = shortName(textOf(now));
      const fate = now.mustBeFunction ? 'needs a function' : fateOf(runs, sources, now);
      if (fate === undefined && !now.isModule) return [];
      return {
        target: now.target,
        level: fate === undefined ? 'possible' : 'breaking',
        basis: 'code',
        change: { kind: 'not-callable', name, owner: null, path: name, now: 'not-callable' },
        proof: `Today this passes a function. In the new version's code, ${name} is an object that is not a function${fate === undefined ? '' : `, and the code that gets it ${fate}`}.`,
        sites: [siteOf(runs, now)],
      };
    });
}

/**
 * Interprets the file again, this time also entering the package that receives the value, although it is not upgraded.
 */
function fateOf(
  runs: Executions,
  sources: PackageSources,
  { node, key, source, call, target }: ArgumentObservation,
): string | undefined {
  if (!call) return undefined;
  const recipient = { from: source, specifiers: stringsBehind(call.callee, source.program), target };
  const [before, after] = (['before', 'after'] as const).map(
    (side) => explore(sources.hostFor(side, recipient), [source]).machine,
  );
  const [was, now] = [before?.observer.calls.get(call), after?.observer.calls.get(call)];
  if (!before || !after || !was?.worked || was.thrown || !now) return undefined;
  const machines = { before, after };
  if (now.thrown) return now.worked ? undefined : throwing({ ...runs, machines }, now.thrown);
  const loans = pairedLoans(machines, now).find((one) => one.after.node === (key ?? node));
  const unmet = loans?.after.demands.find(
    (demand) =>
      meets(after, loans.after.value, demand) === false &&
      loans.before.demands.some(({ name }) => name === demand.name) &&
      meets(before, loans.before.value, demand),
  );
  return unmet && `calls ${unmet.name === ITSELF ? 'it' : `its ${unmet.name}`} (${locationOf(runs, unmet.at)})`;
}

/**
 * The strings in an expression and in the declarations of the names it uses. They include the modules that it comes
 * from.
 */
export function stringsBehind(expression: Node, program: Node): Set<string> {
  const origins: { names: string[]; value: Node }[] = [];
  walk(program, ({ node }) => {
    if (node.type === 'VariableDeclarator' && node.init) origins.push({ names: namesIn(node.id), value: node.init });
    if (node.type === 'ImportDeclaration')
      origins.push({ names: node.specifiers.map(({ local }) => local.name), value: node.source });
  });
  const strings = new Set<string>();
  const parts = new Set([expression]);
  for (const part of parts) {
    walk(part, ({ node, key }) => {
      strings.add(constantText(node) ?? '');
      if ((node.type === 'Identifier' || node.type === 'JSXIdentifier') && key !== 'property')
        for (const { names, value } of origins) if (names.includes(node.name)) parts.add(value);
    });
  }
  return strings;
}
