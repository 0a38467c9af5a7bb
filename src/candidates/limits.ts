import major from 'semver/functions/major.js';
import type { Inventory } from '../inventory/inventory.ts';
import { describeHold, inRange } from '../project/holds/hold.ts';
import { holdsOf } from '../project/holds/holds.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Registry } from '../registry/registry.ts';
import { type RegistryDeclaration, dependencyRows } from './dependency-rows.ts';
import { typesPackageOf } from './flags.ts';
import { isNoWorse, projectNode, runtimeTypesRange, unfitVersions } from './node-fit.ts';
import { offerFor } from './row-offer.ts';
import type { Offer } from './targets.ts';

/** What keeps apm from taking a version by itself. A selection that names the package is not bound by it. */
export interface Limit {
  by: 'hold' | 'node';
  allows(version: string): boolean;
  /** Why a version that it refuses is not taken, as a clause. */
  why(version: string): string;
}

export interface Limited {
  name: string;
  packageName: string;
  /** Empty for a transitive package. */
  declarations: RegistryDeclaration[];
}

interface Place {
  inventory: Inventory;
  registry: Registry;
}

/** The offer without the versions that never suit this project, which are the types of a later Node. */
export function suited(root: InstallRoot, { packageName, declarations }: Limited, offer: Offer): Offer {
  const node = projectNode(root, workspacesOf(declarations));
  const range = offer.current && runtimeTypesRange(packageName, offer.current, node);
  return range ? offer.only((version) => inRange(version, range)) : offer;
}

/** The holds come first. */
export async function limitsOn(place: Place, limited: Limited, offer: Offer): Promise<Limit[]> {
  const { root } = place.inventory;
  const holds = offer.current === null ? [] : (await holdsOf(root)).on({ ...limited, from: offer.current });
  return [
    ...holds.map((hold): Limit => ({ by: 'hold', allows: hold.allows, why: () => `it is ${describeHold(hold)}` })),
    ...(await typesLimit(place, limited, offer)),
    ...nodeLimit(root, limited, offer),
  ];
}

export function within(offer: Offer, limits: Limit[]): Offer {
  return limits.length === 0 ? offer : offer.only((version) => limits.every((limit) => limit.allows(version)));
}

export function workspacesOf(declarations: RegistryDeclaration[]): string[] {
  return declarations.map(({ workspace }) => workspace);
}

function nodeLimit(root: InstallRoot, { declarations }: Limited, offer: Offer): Limit[] {
  const node = projectNode(root, declarations.length > 0 ? workspacesOf(declarations) : [root.path]);
  if (!node) return [];
  const unfit = unfitVersions(offer, node);
  const needs = (version: string | null): string | undefined => offer.release(version)?.node;
  return [
    {
      by: 'node',
      allows: (version) => !unfit.has(version) || isNoWorse(offer, unfit, version),
      why: (version) =>
        `${version} needs Node ${needs(version) ?? 'of a later version'}, and ${node.source} says ${node.range}`,
    },
  ];
}

/** Keeps a types package from moving to a higher major than the package that it describes may take. */
async function typesLimit(place: Place, { name, declarations }: Limited, { current }: Offer): Promise<Limit[]> {
  if (!name.startsWith('@types/') || current === null) return [];
  const rows = dependencyRows(place.inventory, null).filter((row) => typesPackageOf(row.name) === name);
  const workspaces = workspacesOf(declarations);
  const row = rows.find((each) => each.declarations.some(({ workspace }) => workspaces.includes(workspace))) ?? rows[0];
  const result = row && (await offerFor(row, place.registry));
  if (!row || !result || 'code' in result) return [];
  const limits = await limitsOn(place, row, result.offer);
  const latest = result.offer.latest() ?? result.current;
  const limit = latest === result.current ? undefined : limits.find((each) => !each.allows(latest));
  if (!limit) return [];
  const highest = Math.max(major(within(result.offer, limits).latest() ?? result.current), major(current));
  const why = (): string => `it follows ${row.name}, which stops short of ${latest}: ${limit.why(latest)}`;
  return [{ by: limit.by, allows: (version) => major(version) <= highest, why }];
}
