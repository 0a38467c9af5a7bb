import valid from 'semver/functions/valid.js';
import type { Lookup } from '../registry/lookup.ts';
import { unpack } from '../registry/package-store.ts';
import type { Release } from '../registry/packument.ts';
import type { Registry } from '../registry/registry.ts';
import { type Crossing, boundsOf, releasesCrossed } from './crossing.ts';
import { deprecatedTags } from './deprecated-tags.ts';
import type { EvidenceRecord, NotesGap } from './evidence.schema.ts';
import type { GitHub } from './github/client.ts';
import { repositoryNotes } from './github/notes.ts';
import { packageNotes } from './package-notes.ts';
import { recordOf } from './record.ts';

/** Everything on one crossing: from the registry, the package's two versions and its repository. */
export async function readSources(
  registry: Registry,
  github: GitHub,
  crossing: Crossing,
): Promise<{ records: EvidenceRecord[]; gaps: NotesGap[] }> {
  const { name, packageName, from, to } = crossing;
  const gap = (versions: string[], cause: string): NotesGap[] =>
    versions.length > 0 ? [{ package: name, versions, cause }] : [];
  if (!valid(from) || !valid(to)) return { records: [], gaps: gap([to], 'the releases crossed are not known') };

  const [lower, higher] = boundsOf(crossing);
  const [index, earlier, later] = await Promise.all([
    registry.releases(packageName),
    unpack(registry, { name: packageName, version: lower }),
    unpack(registry, { name: packageName, version: higher }),
  ]);
  const releases = index.ok ? index.value.releases : [];
  const published = releases.map(({ version }) => version);
  const crossed = releasesCrossed(crossing, published);
  const deprecation = deprecationOf(crossing, releases);
  if (!later.ok) return { records: deprecation, gaps: gap(crossed, `the package can't be read: ${later.message}`) };

  const shipped = packageNotes(crossing, later.value, earlier.ok ? earlier.value : null);
  const remote = await repositoryNotes(github, { crossing, published, folder: later.value, shipped: shipped.records });
  const tagsOf = (version: string, folder: Lookup<string>): Promise<EvidenceRecord[]> | [] =>
    folder.ok ? deprecatedTags(name, version, folder.value) : [];
  const tags = await Promise.all([tagsOf(lower, earlier), tagsOf(higher, later)]);

  const notes = [...shipped.records, ...remote.records];
  const missing = crossed.filter((version) => !notes.some((record) => record.version === version));
  return {
    records: [...notes, ...deprecation, ...tags.flat()],
    gaps: gap(missing, [...shipped.causes, ...remote.causes].join('; ')),
  };
}

/** The registry's message on the version that is moved to. */
function deprecationOf({ name, to }: Crossing, releases: Release[]): EvidenceRecord[] {
  const text = releases.find(({ version }) => version === to)?.deprecated;
  const origin = { package: name, kind: 'deprecated-version', source: "the registry's deprecation message" } as const;
  return text ? [recordOf({ version: to, text }, origin)] : [];
}
