import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { type Checked, type Symptom } from '../detection.ts';
import type { Sides } from '../job.ts';
import { isClass } from '../symbolic/calls.ts';
import { loansOf } from '../symbolic/loans.ts';
import type { Machine } from '../symbolic/machine.ts';
import { failuresWithout } from '../symbolic/needs.ts';
import { type CallObservation, textOf } from '../symbolic/observe/observations.ts';
import { has } from '../symbolic/properties.ts';
import { Shape, Unknown, type Value, isCallable, isNullish } from '../symbolic/values.ts';
import { type Demand, ITSELF, type Loan } from '../symbolic/watch.ts';
import type { Misfit } from '../types/misfits.ts';
import { type Executions, locationOf, shortName, siteOf } from './executions.ts';
import { isBuiltInName } from './untraced-members.ts';

export interface LoanChanges {
  symptoms: Symptom[];
  /** Callback parameters that the new code still passes, whatever its types say. */
  checked: Checked[];
  misfits: Misfit[];
}

const ERROR = /^_?e(?:rr\w*)?$/;

/** Finds arguments that the new code uses in a way they don't support, during the call or later. */
export function loanChanges(runs: Executions): LoanChanges {
  const changes: LoanChanges = { symptoms: [], checked: [], misfits: [] };
  for (const call of Array.from(runs.machines.after.observer.calls.values())) {
    if (runs.machines.after.observer.presumed.has(call.node)) continue;
    for (const loans of pairedLoans(runs.machines, call)) {
      unpassedArguments(runs, call, loans, changes);
      unmetDemand(runs, call, loans, changes);
    }
  }
  return changes;
}

/** Pairs what the new version does with each argument with what today's version does. */
export function pairedLoans({ before, after }: Sides<Machine>, now: CallObservation): Sides<Loan>[] {
  const was = before.observer.calls.get(now.node);
  if (
    !was ||
    ![was, now].every(({ worked, thrown, callee }) => worked && !thrown && isCallable(callee) && !callee.host)
  )
    return [];
  const used = loansOf(after, now).filter(({ demands, cues }) => demands.length + cues.length > 0);
  const today = used.length > 0 ? loansOf(before, was) : [];
  return used.flatMap((loan) => today.flatMap((old) => (old.node === loan.node ? { before: old, after: loan } : [])));
}

/** Undefined where the value's members are not known. */
export function meets(m: Machine, value: Value, { name }: Pick<Demand, 'name'>): boolean | undefined {
  if (name === ITSELF) return value instanceof Shape ? isCallable(value) : undefined;
  return has(m, value, name, false);
}

function unmetDemand(runs: Executions, call: CallObservation, { before, after }: Sides<Loan>, into: LoanChanges): void {
  const { machines } = runs;
  const namesOf = ({ demands }: Loan): string[] =>
    [...new Set(demands.map(({ name }) => name))].filter((name) => name !== ITSELF && !isBuiltInName(name));
  const [had, needs] = [namesOf(before), namesOf(after)];
  // A new demand only counts if today's code uses the argument from the same entry point.
  const workedIn = (entry: string): Demand[] =>
    before.demands.filter((one) => one.entry === entry && had.includes(one.name));
  const added = after.demands.filter(
    ({ name, entry }) => needs.includes(name) && !had.includes(name) && workedIn(entry).length > 0,
  );
  const isKnown = !(after.value instanceof Unknown);
  if (!isKnown && after.isInspected) return;
  // A demand from a method that the project never calls breaks nothing, unless the package expects a wholly different
  // interface.
  const isReplaced = !needs.some((name) => had.includes(name));
  const isReached = ({ entry }: Demand): boolean =>
    entry === ITSELF ||
    [...machines.after.observer.members.values(), ...machines.after.observer.strangers.values()].some(
      ({ name }) => name === entry,
    );
  const isLacking = (one: Demand): boolean =>
    meets(machines.after, after.value, one) === false &&
    workedIn(one.entry).every((old) => meets(machines.before, before.value, old));
  const open = isKnown ? added.filter(isLacking) : added;
  const path = shortName(call.name);
  for (const demand of new Map([...open, ...open.filter(isReached)].map((one) => [one.name, one])).values()) {
    const used = [...new Set(workedIn(demand.entry).map(({ name }) => name))];
    const symptom: Symptom = {
      target: call.target,
      level: isReplaced || isReached(demand) ? 'breaking' : 'possible',
      basis: 'code',
      change: {
        kind: 'argument-unfit',
        name: demand.name,
        owner: path.split('.').at(-1) ?? null,
        path,
        argument: shortName(textOf(after)),
      },
      proof: `Today's code calls ${used.join(', ')} on it. The new version's calls ${demand.name} (${locationOf(runs, demand.at)})`,
      sites: [siteOf(runs, after)],
    };
    if (isKnown) into.symptoms.push({ ...symptom, proof: `${symptom.proof}, which it does not have.` });
    else into.misfits.push({ symptom, had: used, needs: demand.name, isReplaced });
  }
}

function unpassedArguments(runs: Executions, call: CallObservation, loans: Sides<Loan>, into: LoanChanges): void {
  const { value } = loans.after;
  const closure = value instanceof Shape ? value.closure : undefined;
  if (!(value instanceof Shape) || !closure || isClass(closure.node)) return;
  const { source } = closure.scope;
  const parameters = closure.node.params.filter((node) => textOf({ node, source }).split(':')[0] !== 'this');
  const names = parameters.map((node) =>
    node.type === 'Identifier' ? node.name : shortName(textOf({ node, source })),
  );
  // Calls that pass an error are skipped, since they pass no result.
  const cuesOf = ({ cues }: Loan): Loan['cues'] =>
    cues.filter(({ args }) => !ERROR.test(names[0] ?? '') || isNullish(args[0]));
  const [was, now] = [cuesOf(loans.before), cuesOf(loans.after)];
  if (!now.some(({ entry }) => was.some((old) => old.entry === entry))) return;
  const path = shortName(call.name);
  for (const [index, node] of parameters.entries()) {
    const name = names[index] ?? '';
    const site = siteOf(runs, { node, source });
    const isSameKind = now.every(
      ({ args }) =>
        args[index] instanceof Shape && was.every((old) => isCallable(old.args[index]) === isCallable(args[index])),
    );
    if (isSameKind && !isTypeScriptFile(source.path)) into.checked.push({ ...site, works: name });
    if (was.some(({ args }) => isNullish(args[index])) || now.some(({ args }) => args.length > index)) continue;
    const failures = failuresWithout(runs.machines.after, value, index);
    if (failures.length === 0) continue;
    into.symptoms.push({
      target: call.target,
      level: 'breaking',
      basis: 'code',
      change: { kind: 'parameter-removed', name, owner: path.split('.').at(-1) ?? null, path, position: index + 1 },
      proof: `Today's code passes this function its argument ${index + 1}. The new version's does not, and the function throws without it.`,
      sites: [site, ...failures.map((place) => siteOf(runs, place))],
    });
  }
}
