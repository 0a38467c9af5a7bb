import gt from 'semver/functions/gt.js';
import { lowestNode, needsNewerNode } from '../../candidates/node-fit.ts';
import { DAY } from '../../host/limits.ts';
import { withoutCredentials } from '../../host/plain-text.ts';
import { type Instance, type LockGraph, isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { RiskArea } from '../map/impact-map.schema.ts';
import type { Reason } from '../verdict.schema.ts';
import { isPermissive, isStricter } from './licences.ts';
import type { Traits } from './package-traits.ts';

export interface Risk extends RiskArea {
  /** Its code in a verdict. Null if the project may already meet the new requirement, so that the verdict stays. */
  reason: Reason['code'] | null;
  /** Packages that have a risk with the same code and detail are named together. */
  detail?: string;
}

/** A version that an upgrade brings in, beside the one that it succeeds and what the project has settled on. */
export interface Succession {
  upgrade: Upgrade;
  after: Instance;
  before: Instance | undefined;
  isTarget: boolean;
  now: Traits;
  earlier: Traits | undefined;
  projectNode: string | null;
  /** The `engines.node` of the targets that bring it, as they are today. */
  nodesToday: (string | undefined)[];
  /** The project's own, and those that the targets which bring it have today. */
  acceptedLicences: string[];
}

export function risksOf(succession: Succession): Risk[] {
  return [scriptRisk, trustRisk, remoteRisk, licenceRisk, nodeRisk, ageRisk].flatMap((rule) => rule(succession) ?? []);
}

function scriptRisk({ after, before, now, earlier }: Succession): Risk | null {
  if (!now.hasInstallScript || earlier?.hasInstallScript) return null;
  return {
    code: 'new-install-script',
    reason: 'new-install-script',
    severity: 'high',
    description: `${labelOf(after)} has an install script, ${before ? `and ${before.version} had none` : 'and is new to the project'}.`,
    mitigation: 'Read the script before you let it run. `apm apply` runs none without --run-scripts.',
    detail: String(Boolean(before)),
  };
}

/** Only an upgrade counts, because a backport often lacks the provenance that a later major has. */
function trustRisk({ after, before, now, earlier }: Succession): Risk | null {
  if (!before || !earlier || !gt(after.version, before.version, { loose: true })) return null;
  const detail = [
    ...(earlier.hasTrustedPublisher && !now.hasTrustedPublisher ? ['a trusted publisher'] : []),
    ...(earlier.hasProvenance && !now.hasProvenance ? ['provenance'] : []),
  ].join(' and ');
  if (detail === '') return null;
  return {
    code: 'lost-trust',
    reason: 'lost-trust',
    severity: 'high',
    description: `${labelOf(after)} was published without ${detail}, which ${before.version} had.`,
    mitigation: 'Confirm in its repository that the maintainers made this release. A stolen token looks just so.',
    detail,
  };
}

function remoteRisk({ upgrade, after, before }: Succession): Risk[] {
  const known = before ? remoteDependencies(upgrade.before, before) : [];
  return remoteDependencies(upgrade.after, after)
    .filter((detail) => !known.includes(detail))
    .map((detail) => ({
      code: 'new-remote-dependency',
      reason: 'new-remote-dependency',
      severity: 'high',
      description: `${labelOf(after)} takes ${detail}, and not from a registry.`,
      mitigation: 'Read what is at that address. No registry vouches for it, and no advisory covers it.',
      detail,
    }));
}

/** Each as `name from place`. Another commit at the same place is no new dependency. */
function remoteDependencies(graph: LockGraph, { edges }: Instance): string[] {
  return edges.flatMap((edge) => {
    const { source, resolved } = targetOf(graph, edge) ?? {};
    const kind = edge.range === null ? source : parseSpecifier(edge.name, edge.range).kind;
    if (isPeer(edge) || (kind !== 'git' && kind !== 'tarball')) return [];
    return `${edge.name} from ${withoutCredentials(edge.range ?? resolved ?? kind).replace(/[?#].*/, '')}`;
  });
}

function licenceRisk({ after, now: { licence }, earlier, acceptedLicences }: Succession): Risk | null {
  // A new package with no declared licence is not reported. It is usually an old one that only has a licence file.
  const asksMore = earlier ? isStricter(earlier.licence, licence) : licence !== null && !isPermissive(licence);
  if (!asksMore || (licence !== null && acceptedLicences.includes(licence))) return null;
  const detail = licence ?? 'none declared';
  return {
    code: 'licence-changed',
    reason: 'stricter-licence',
    severity: 'high',
    description: earlier
      ? `${labelOf(after)} changes its licence from ${earlier.licence ?? 'none declared'} to ${detail}.`
      : `${labelOf(after)} is new to the project, and its licence is ${detail}.`,
    mitigation: "Confirm that the project may use it on the new licence's terms.",
    detail: `${Boolean(earlier)} ${detail}`,
  };
}

/**
 * Reports a version that no longer supports the project's Node. If the project names no Node, the one that runs apm
 * stands in, since it would install the version. Any other target whose floor rises is then only mentioned.
 */
function nodeRisk({ after, now, earlier, isTarget, projectNode, nodesToday }: Succession): Risk | null {
  const floor = lowestNode(now.node);
  if (now.node === null || floor === null) return null;
  const excludes = (node: string | undefined): boolean =>
    needsNewerNode({ version: after.version, node }, projectNode ?? process.versions.node);
  const exceeds = excludes(now.node);
  const hasRisen = gt(floor, lowestNode(earlier?.node) ?? '0.0.0');
  if (!hasRisen && (!exceeds || excludes(earlier?.node ?? undefined))) return null;
  if (!exceeds && !(isTarget && projectNode === null)) return null;
  // A tool that already asks for a newer Node than the project's may bring a package that asks no more.
  const asksAsMuch = (today: string | undefined): boolean =>
    excludes(today) && !needsNewerNode({ version: after.version, node: now.node ?? undefined }, today ?? null);
  if (!isTarget && nodesToday.every(asksAsMuch)) return null;
  const was = earlier?.node ? `, ${hasRisen ? 'up from' : 'in place of'} ${earlier.node}` : '';
  const project =
    projectNode === null
      ? `names no Node version${exceeds ? `, and apm runs on ${process.versions.node}` : ''}`
      : `supports ${projectNode}`;
  return {
    code: 'node-floor-raised',
    reason: exceeds ? 'node-floor-raised' : null,
    severity: exceeds ? 'high' : 'medium',
    description: `${labelOf(after)} needs Node ${now.node}${was}. The project ${project}.`,
    mitigation: `Confirm that development, CI and production run Node ${hasRisen ? `${floor} or later` : now.node}.`,
    detail: now.node,
  };
}

/** The message gives the time and not the age, so that a report only changes once, when the day is over. */
function ageRisk({ after, now: { time } }: Succession): Risk | null {
  if (time === null || Date.now() - Date.parse(time) >= DAY) return null;
  const when = new Date(time).toISOString().slice(0, 16).replace('T', ' ');
  return {
    code: 'young-release',
    reason: 'young-release',
    severity: 'medium',
    description: `${labelOf(after)} is less than a day old: it was published at ${when} UTC.`,
    mitigation: 'Wait, or pass --min-age 1. A hijacked release is usually withdrawn within hours.',
  };
}
