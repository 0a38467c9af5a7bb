import satisfies from 'semver/functions/satisfies.js';
import type { InstallRoot } from '../project/install-root.ts';
import type { RegistryDeclaration } from './dependency-rows.ts';
import { asksMore, projectNode, runtimeTypesRange, unfitVersions } from './node-fit.ts';
import type { Offer } from './targets.ts';

/** What keeps apm from taking a version by itself. A selection that names the version is not bound by it. */
export interface Limit {
  by: 'hold' | 'node';
  allows(version: string): boolean;
  /** Why a version that it refuses is not taken, as a clause. */
  why(version: string): string;
}

interface Limited {
  name: string;
  packageName: string;
  declarations: RegistryDeclaration[];
}

/** The offer without the versions that are never meant for this project: the types of a later Node. */
export function suited(root: InstallRoot, { packageName, declarations }: Limited, offer: Offer): Offer {
  const node = projectNode(root, workspacesOf(declarations));
  const range = offer.current && runtimeTypesRange(packageName, offer.current, node);
  return range ? offer.only((version) => satisfies(version, range, { includePrerelease: true })) : offer;
}

export async function limitsOn(root: InstallRoot, { declarations }: Limited, offer: Offer): Promise<Limit[]> {
  const node = projectNode(root, workspacesOf(declarations));
  if (!node) return [];
  const unfit = unfitVersions(offer.index.releases, node);
  const needs = (version: string | null): string | undefined => offer.release(version)?.node;
  // Where today's version is already too new for the project's Node, one that asks no more is no worse.
  const isUnfitToday = unfit.has(offer.current ?? '');
  return [
    {
      by: 'node',
      allows: (version) => !unfit.has(version) || (isUnfitToday && !asksMore(needs(version), needs(offer.current))),
      why: (version) =>
        `${version} needs ${needs(version) ? `Node ${needs(version)}` : 'a newer Node'}, and ${node.source} says ${node.range}`,
    },
  ];
}

export function within(offer: Offer, limits: Limit[]): Offer {
  return limits.length === 0 ? offer : offer.only((version) => limits.every((limit) => limit.allows(version)));
}

export function workspacesOf(declarations: RegistryDeclaration[]): string[] {
  return declarations.map(({ workspace }) => workspace);
}
