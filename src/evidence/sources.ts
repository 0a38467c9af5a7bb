import valid from 'semver/functions/valid.js';
import { sortedUnique } from '../host/collections.ts';
import type { Failure, Lookup } from '../registry/lookup.ts';
import { packageFiles } from '../registry/package-store.ts';
import type { PackedFiles } from '../registry/packed-files.ts';
import type { Release } from '../registry/packument.ts';
import type { Registry } from '../registry/registry.ts';
import { type Crossing, boundsOf, releasesCrossed } from './crossing.ts';
import { deprecatedTags } from './deprecated-tags.ts';
import type { EvidenceRecord, NotesGap } from './evidence.schema.ts';
import type { GitHub } from './github/client.ts';
import { repositoryNotes } from './github/notes.ts';
import { type SourceNotes, packageNotes, readmeOf } from './package-notes.ts';
import { recordOf } from './record.ts';

/** Everything on one crossing: from the registry, the package's two versions and its repository. */
export async function readSources(
  registry: Registry,
  github: GitHub,
  crossing: Crossing,
): Promise<{ records: EvidenceRecord[]; gaps: NotesGap[] }> {
  const { name, packageName, from, to } = crossing;
  if (!valid(from) || !valid(to))
    return {
      records: [],
      gaps: [{ package: name, versions: [to], cause: 'the releases crossed are not known', failure: null }],
    };

  const [lower, higher] = boundsOf(crossing);
  const [index, earlier, later] = await Promise.all([
    registry.releases(packageName),
    packageFiles(registry, { name: packageName, version: lower }),
    packageFiles(registry, { name: packageName, version: higher }),
  ]);
  const releases = index.ok ? index.value.releases : [];
  const published = releases.map(({ version }) => version);
  const crossed = releasesCrossed(crossing, published);
  const tagsOf = (version: string, files: Lookup<PackedFiles>): Promise<EvidenceRecord[]> | [] =>
    files.ok ? deprecatedTags(name, version, files.value) : [];
  const sources: SourceNotes[] = [];
  if (later.ok) {
    const shipped = await packageNotes(crossing, later.value, earlier.ok ? earlier.value : null);
    const manifest = later.value.read('package.json') ?? '';
    const readme = readmeOf(later.value);
    const wanted = { crossing, published, manifest, readme, shipped: shipped.records };
    sources.push(shipped, await repositoryNotes(github, wanted));
  }
  const tags = await Promise.all([tagsOf(lower, earlier), tagsOf(higher, later)]);
  const notes = sources.flatMap(({ records }) => records);

  // A release that has some notes may have had its breaking ones in the source that failed.
  const failures = [
    ...failureOf(later, 'the package'),
    ...sources.flatMap((source) => source.failures),
    ...(later.ok ? [...failureOf(index, 'the list of its releases'), ...failureOf(earlier, `version ${lower}`)] : []),
  ];
  const [failure] = failures;
  const versions = failure ? crossed : crossed.filter((version) => !notes.some((record) => record.version === version));
  const causes = failure ? sortedUnique(failures.map(({ message }) => message)) : sources.map(({ absence }) => absence);
  const gap = { package: name, versions, cause: causes.join('; '), failure: failure?.code ?? null };
  return {
    records: [...notes, ...deprecationOf(crossing, releases), ...tags.flat()],
    gaps: versions.length > 0 ? [gap] : [],
  };
}

function failureOf(answer: Lookup<unknown>, what: string): Failure[] {
  return answer.ok ? [] : [{ code: answer.code, message: `${what} can't be read: ${answer.message}` }];
}

/** The registry's message on the version that is moved to. */
function deprecationOf({ name, to }: Crossing, releases: Release[]): EvidenceRecord[] {
  const text = releases.find(({ version }) => version === to)?.deprecated;
  const origin = { package: name, kind: 'deprecated-version', source: "the registry's deprecation message" } as const;
  return text ? [recordOf({ version: to, text }, origin)] : [];
}
