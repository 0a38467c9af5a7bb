import gt from 'semver/functions/gt.js';
import validRange from 'semver/ranges/valid.js';
import type { RegistryDeclaration } from '../../candidates/dependency-rows.ts';
import { isTypesStub, typedPackageOf } from '../../candidates/flags.ts';
import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { splitDescriptor } from '../../managers/specifier.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import { type Choice, type Choosing, choosing, companionOf, labelOfChoice, plannedVersion } from '../targets/choice.ts';
import { type Declared, declaredWhere, directChoice } from '../targets/direct.ts';
import { offerOf, takenUnasked, versionInRanges } from '../targets/versions.ts';
import type { PlannerRequest } from './planner.ts';

/** The further choices that meet the planners' requests, and blockers for the requests that can't be met. */
export async function grantRequests(
  baseline: Baseline,
  choices: Choice[],
  requests: PlannerRequest[],
): Promise<Choosing> {
  const usable = sortedBy(
    requests.filter(({ range }) => validRange(range, { loose: true }) !== null),
    ({ requestedBy }) => requestedBy,
    ({ reason }) => reason,
  );
  const parts: Partial<Choosing>[] = [];
  for (const [name, forName] of groupBy(usable, (request) => request.name)) {
    const requestsOn = (declaration: RegistryDeclaration): PlannerRequest[] =>
      forName.filter((request) => reaches(baseline, choices, request, declaration));
    const plannedOf = ({ workspace }: RegistryDeclaration): string =>
      plannedVersion(baseline, choices, workspace, name) ?? '';
    const unmet = declaredWhere(
      baseline,
      (each) => each.name === name && requestsOn(each).some(({ range }) => !acceptsPeer(range, plannedOf(each))),
    );
    for (const declared of unmet) {
      const planned = declared.declarations.map(plannedOf)[0] ?? declared.from;
      parts.push(
        await grant(baseline, choices, declared, planned, [...new Set(declared.declarations.flatMap(requestsOn))]),
      );
    }
  }
  return choosing(...parts);
}

function reaches(
  baseline: Baseline,
  choices: Choice[],
  request: PlannerRequest,
  { workspace, name }: RegistryDeclaration,
): boolean {
  if (request.workspaces) {
    // A member that doesn't declare the name gets the root's copy.
    const usesRootCopy = (member: string): boolean => plannedVersion(baseline, choices, member, name) === undefined;
    return (
      request.workspaces.includes(workspace) ||
      (workspace === baseline.root.path && request.workspaces.some(usesRootCopy))
    );
  }
  const asker = splitDescriptor(request.requestedBy);
  return (plannedVersion(baseline, choices, workspace, asker.name) ?? asker.rest) === asker.rest;
}

async function grant(
  baseline: Baseline,
  choices: Choice[],
  declared: Declared,
  planned: string,
  requests: PlannerRequest[],
): Promise<Partial<Choosing>> {
  const { name, packageName } = declared;
  const firm = requests.filter(({ strength }) => strength !== 'preferred');
  const unmet = [...firm, ...requests].find(({ range }) => !acceptsPeer(range, planned));
  if (!unmet) return {};
  const about = {
    package: name,
    without: choices.filter((each) => labelOfChoice(each) === unmet.requestedBy).map((each) => each.name),
  };
  const refuse = (message: string): Partial<Choosing> => {
    if (unmet.strength === 'preferred') return { warnings: [{ code: 'request-not-met', message }] };
    const isOnlyPeers = firm.every(({ strength }) => strength === 'peer');
    return isOnlyPeers ? {} : { blockers: [blocker('owner-conflict', message, about)] };
  };
  const asks = (some: PlannerRequest[]): string =>
    sortedUnique(some.map(({ requestedBy, range }) => `${requestedBy} asks for ${name} ${range}`)).join(', and ');

  const namesPrerelease = requests.some(({ range }) => /\d-\w/.test(range));
  const offer = await offerOf(baseline.registry, declared, namesPrerelease ? { prereleases: true } : {});
  const inAll = (some: PlannerRequest[], among = offer): string | undefined =>
    versionInRanges(
      among,
      declared.from,
      some.map(({ range }) => range),
    );

  const isSelected = choices.some(
    ({ origin, declarations }) =>
      origin === 'selected' && declarations.some((each) => declared.declarations.includes(each)),
  );
  // No other selection could meet a wish for a version that does not exist.
  if (isSelected && unmet.strength === 'preferred' && inAll([unmet]) === undefined) return {};
  if (isSelected)
    return refuse(
      `${asks([unmet])}, but ${planned} is selected. Select a version in that range, or leave one of the two out.`,
    );

  const isStub = (version: string | undefined): boolean => {
    const release = offer.release(version);
    return release !== undefined && isTypesStub(packageName, release);
  };
  const ownTypes = `${typedPackageOf(packageName)} now ships its own types, so ${name} stays at ${planned} and can be removed.`;
  const { to, held } = await takenUnasked(
    baseline,
    declared,
    offer,
    (among) => inAll(requests, among) ?? (unmet.strength === 'preferred' ? undefined : inAll(firm, among)),
  );
  if (held) return refuse(`${asks([unmet])}, but ${held.why}. Select ${name}@${held.to} to override the hold.`);
  if (to === undefined) {
    if (inAll([unmet]) !== undefined)
      return unmet.strength === 'preferred'
        ? refuse(`${name} stays at ${planned}: ${asks(requests)}.`)
        : {
            blockers: [
              blocker(
                'owner-conflict',
                `${asks(firm)}. No version is inside all of them. Leave one of the packages that ask out, or select another version of it.`,
                about,
              ),
            ],
          };
    if (unmet.strength === 'preferred' && isStub(offer.index.tags.latest)) return refuse(ownTypes);
    if (unmet.strength === 'preferred')
      return refuse(`${name} stays at ${planned}: it has no version ${unmet.range} to follow ${unmet.requestedBy}.`);
    return unmet.strength === 'peer'
      ? {}
      : {
          blockers: [
            blocker(
              'unresolved-target',
              `${asks([unmet])}, and there is no such version. Select another version of the package that asks, or leave it out.`,
              about,
            ),
          ],
        };
  }
  if (isStub(to)) return refuse(ownTypes);
  if (unmet.strength !== undefined && unmet.strength !== 'required' && !gt(to, planned)) return {};

  // Only a package that the user chose may take another beyond its declared range.
  const leavesRange = declared.declarations.some(({ specifier }) => !offer.allows(specifier, to));
  if (leavesRange && (isOnlyDefault(choices, unmet.requestedBy) || isStaying(baseline, choices, unmet.requestedBy))) {
    const message = `${asks([unmet])}, outside its declared range. Select ${name}@${to} to allow that.`;
    if (unmet.strength === 'peer' || unmet.strength === 'preferred') return refuse(message);
    return {
      blockers: [
        blocker('owner-conflict', message, {
          ...about,
          remedy: [`${name}@${to}`],
          companions: [companionOf({ ...declared, to })],
        }),
      ],
    };
  }
  return {
    choices: [directChoice(declared, to, { origin: 'required', requestedBy: unmet.requestedBy, reason: unmet.reason })],
  };
}

function isOnlyDefault(choices: Choice[], label: string | null, seen: Set<string | null> = new Set()): boolean {
  const asker = choices.find((choice) => labelOfChoice(choice) === label);
  if (!asker || seen.has(label)) return false;
  return (
    asker.origin === 'default' ||
    (asker.origin === 'required' && isOnlyDefault(choices, asker.requestedBy, seen.add(label)))
  );
}

function isStaying({ rows }: Baseline, choices: Choice[], label: string): boolean {
  return (
    rows.some(({ packageName, current }) => `${packageName}@${current}` === label) &&
    !choices.some((choice) => labelOfChoice(choice) === label)
  );
}
