import SemVer from 'semver/classes/semver.js';
import { typesPackageOf } from '../../candidates/flags.ts';
import { type JsonObject, isObject, objectOf, stringEntriesOf, stringOf } from '../../host/json.ts';
import { isPeer } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { labelOfChoice } from '../targets/choice.ts';
import type { Planner, PlannerRequest, PlannerTarget } from './planner.ts';

type Ask = Omit<PlannerRequest, 'requestedBy'>;

function planner(name: string, asksOf: (target: PlannerTarget, label: string) => Ask[]): Planner {
  return {
    name,
    requests: ({ targets }) =>
      targets.flatMap((target) =>
        asksOf(target, labelOfChoice(target)).map((ask) => ({ ...ask, requestedBy: labelOfChoice(target) })),
      ),
  };
}

const peers = planner('peers', ({ manifest, workspaces }, label) =>
  requirementsOf(manifest)
    .filter(isPeer)
    .map(({ name, range }) => ({
      name,
      range,
      workspaces,
      strength: 'peer',
      reason: `${label} needs ${name} ${range} as a peer`,
    })),
);

/** A group is a list of names that share the version, or gives each its own. In Nx, `*` also means the same version. */
const packageGroups = planner('package-groups', ({ manifest, to, packageName }, label) =>
  ['ng-update', 'nx-migrations'].flatMap((field) => {
    const group = objectOf(manifest[field]).packageGroup;
    const members = Array.isArray(group)
      ? group.map((member) =>
          isObject(member) ? [stringOf(member.package), stringOf(member.version)] : [stringOf(member), null],
        )
      : stringEntriesOf(group);
    return members.flatMap(([name, version]) =>
      name && name !== packageName
        ? [
            {
              name,
              range: !version || version === '*' ? to : version,
              reason: `it is in the ${field} package group of ${label}`,
            },
          ]
        : [],
    );
  }),
);

const nativeModules = planner('native-modules', ({ nativeModules: ranges }, label) =>
  stringEntriesOf(ranges).map(([name, range]) => ({
    name,
    range,
    reason: `the bundledNativeModules.json of ${label} asks for ${range}`,
  })),
);

export function requiresOf(manifest: JsonObject, label: string): Ask[] {
  return stringEntriesOf(objectOf(manifest.apm).requires).map(([name, range]) => ({
    name,
    range,
    reason: `${label} requires ${name} ${range}`,
  }));
}

const apmKey = planner('apm-key', ({ manifest }, label) => requiresOf(manifest, label));

const types = planner('types', ({ name, from, to, transitive }, label) => {
  const range = releaseLine(to);
  return transitive || range === releaseLine(from)
    ? []
    : [{ name: typesPackageOf(name), range, strength: 'preferred', reason: `it follows ${label}` }];
});

function releaseLine(version: string): string {
  const { major, minor } = new SemVer(version);
  return major > 0 ? `${major}.x` : `0.${minor}.x`;
}

export const BUILT_IN_PLANNERS = [peers, packageGroups, nativeModules, apmKey, types];
