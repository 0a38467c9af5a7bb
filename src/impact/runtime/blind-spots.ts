import { posix } from 'node:path';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { type Gap, type Skip, UNTYPED, type Unchecked } from '../detection.ts';
import type { CallObservation, MemberObservation } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';
import { Shape, Unknown, isCallable } from '../symbolic/values.ts';
import { type Executions, siteOf } from './executions.ts';
import { isBuiltInName } from './untraced-members.ts';

const GAPS = {
  cutShort: {
    reason: 'step-limit',
    message: 'This call is made with many different arguments, and the analysis reached its limit of steps on some.',
  },
  computed: { reason: 'computed-access', message: 'The name of the member is only known at run time.' },
  global: { reason: 'any', message: 'This makes it a global, and what other files do with that was not followed.' },
  result: {
    reason: 'unknown-result',
    message: 'This uses what the package gives back, and neither types nor code show that it keeps its form.',
  },
  lostTrack: {
    reason: 'any',
    message: "It works with today's code. The new version's could not be followed here, and no types describe it.",
    worksToday: true,
  },
  missing: { reason: 'error-in-both', message: 'Neither version has this member.' },
} satisfies Record<string, Gap>;

/** The places that the interpreter reached and could not judge. */
export function blindSpots(runs: Executions): Unchecked[] {
  const { members, calls, globals } = runs.machines.after.observer;
  return [
    ...[...members.values()].flatMap((member) => {
      const gap = gapAt(runs, member) ?? (restsOnResult(runs, member) ? GAPS.result : undefined);
      return gap ? { ...siteOf(runs, member), target: member.target, ...gap } : [];
    }),
    ...[...calls.values()].flatMap((call) => unfollowedCall(runs, call) ?? []),
    ...[...globals.values()].map((place) => ({ ...siteOf(runs, place), target: place.target, ...GAPS.global })),
    ...[...calls.values()]
      .filter(({ isCutShort }) => isCutShort)
      .map(({ node, source, target }) => ({
        ...siteOf(runs, { node: 'property' in node.callee ? node.callee.property : node, source }),
        target,
        ...GAPS.cutShort,
      })),
  ];
}

/** A call of something that is there in the new version, and may be no function. */
function unfollowedCall(runs: Executions, { node, source, target, callee }: CallObservation): Unchecked | undefined {
  const { before, after } = runs.machines;
  if (!(callee instanceof Unknown)) return undefined;
  const name = 'property' in node.callee ? node.callee.property : node.callee;
  if (after.observer.members.get(name)?.worked === false) return undefined;
  const isLoad = name.type === 'CallExpression' && after.observer.loads.has(name.arguments[0] ?? name);
  // What has a type at the start of `require(…)(…)` is `require`, so the place is the second bracket.
  const site = isLoad ? runs.workspace.siteAt(source.path, name.end ?? 0) : siteOf(runs, { node: name, source });
  if (before.observer.calls.get(node)?.worked) return { ...site, target, ...GAPS.lostTrack };
  return isLoad && runs.crossesMajor(target) ? { ...site, target, ...UNTYPED } : undefined;
}

function gapAt(runs: Executions, member: MemberObservation): Gap | undefined {
  const { node, target, name, fault, worked, role, owner, failures } = member;
  if (fault === 'computed' && owner instanceof Shape && owner.kind !== 'array') return GAPS.computed;
  if (worked) return undefined;
  if (fault === 'missing') {
    const isExport = owner instanceof Shape && runs.machines.after.modules.surfaces.has(owner);
    return isExport && failures.length > 0 && !runs.machines.before.observer.members.get(node)?.worked
      ? GAPS.missing
      : undefined;
  }
  if (fault !== 'unsure' && fault !== 'untraced') return undefined;
  const today = runs.machines.before.observer.members.get(node)?.value;
  if (role !== 'tested' && isCallable(today) && today.home?.target !== undefined)
    return runs.kinds.after.have(member) ? undefined : GAPS.lostTrack;
  if (role !== 'called' || isBuiltInName(name)) return undefined;
  const [before, after] = [runs.vocabularies.before(target), runs.vocabularies.after(target)];
  // In minified code, a method's definition is hard to tell from other words.
  const mayBeOwn = before.hasProperty(name) || (before.spells(name) && !after.spells(name));
  return mayBeOwn && !runs.kinds.after.have(member) ? UNTYPED : undefined;
}

/**
 * Whether JavaScript takes for granted the form of a value that a new major makes: a result, or what
 * a callback is given.
 */
function restsOnResult(runs: Executions, member: MemberObservation): boolean {
  const { fault, worked, origin, role, name, source, target } = member;
  if (worked || fault !== 'untraced' || role === 'tested' || isTypeScriptFile(source.path)) return false;
  // The package's own methods are judged by their names.
  const isAssumed =
    role === 'called'
      ? isBuiltInName(name) && (origin?.isParameter || origin?.isResult)
      : (origin?.isResult || (origin?.isParameter && runs.vocabularies.before(target).spells(name))) &&
        !runs.kinds.after.have(member);
  return isAssumed === true && !(name in Object.prototype) && runs.crossesMajor(target);
}

/** The files that the interpreter failed in, or had no steps left for. */
export function unfollowedFiles({ workspace, machines }: Executions, unfinished: Source[]): Skip[] {
  const skipOf = ({ path, target }: Source, reason: Gap['reason'], told: (name: string) => string): Skip => {
    const name = target ? workspace.mounts.after.withoutLocations(path) : posix.relative(workspace.job.project, path);
    return {
      kind: 'file',
      name,
      reason,
      message: told(name),
      targets: target ? [target] : workspace.suspectsFor(path),
    };
  };
  return [
    ...[...machines.before.faults, ...machines.after.faults].map(([source, cause]) =>
      skipOf(source, 'internal-error', (name) => `apm failed while it followed ${name}: ${cause}.`),
    ),
    ...unfinished.map((source) =>
      skipOf(
        source,
        'step-limit',
        (name) => `The analysis reached its limit of steps before it had followed every function of ${name}.`,
      ),
    ),
  ];
}
