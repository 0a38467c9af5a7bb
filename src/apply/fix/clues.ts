import { typedPackageOf, typesPackageOf } from '../../candidates/flags.ts';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import valid from 'semver/functions/valid.js';
import { partingReleases } from '../../evidence/crossing.ts';
import { deprecatedTags } from '../../evidence/deprecated-tags.ts';
import type { EvidenceRecord } from '../../evidence/evidence.schema.ts';
import { remembered, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { type Instance, type LockGraph, importerEdge, labelOf, targetOf } from '../../managers/lock-graph.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Project, ownerFinder } from '../../project/project.ts';
import { packageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import type { PackageRef } from '../../registry/tarballs.ts';
import { ProjectSources } from '../../usage/project-sources.ts';
import type { BothVersions } from './evidence/destinations.ts';
import { PackageSurface } from './evidence/package-surface.ts';
import type { Statement } from './evidence/successors.ts';

/** What edits come from: both versions' own files, the notes on the releases between them, and the project's imports. */
export interface Clues {
  /** What the maintainers wrote about a target. */
  statementsOn(target: string): Statement[];
  /** Adds to those statements what the releases in between say, for each target that these findings show to have lost a name. */
  lookBack(findings: Finding[]): Promise<void>;
  /** Both versions of a package as a file sees them, or null where it does not move or can't be read. */
  versionsOf(name: string, file: string): Promise<BothVersions | null>;
  /** The last release of each major in between, oldest first. */
  partingReleasesOf(name: string, file: string): Promise<PackageSurface[]>;
  /** A package as the file has it after the upgrade, or else its release for a range or a tag. */
  otherPackage(name: string, range: string, file: string): Promise<OtherPackage | null>;
  /** The file of the project that an import leads to. */
  importedFile(importer: string, specifier: string): string | undefined;
  /** The same, without the large files and the packages that would have to be fetched. */
  skimmed(): Clues;
  /** A digest of both graphs, of the notes, and of the releases that were looked back on. */
  digest(): string;
  /** Whether the digest covers all that was read so far: no package was missing, and none was chosen by today's releases. */
  areLasting(): boolean;
}

interface OtherPackage {
  surface: PackageSurface;
  version: string;
  isDeclared: boolean;
}

const MOST_PARTS = 12;
const MOST_MAJORS = 4;
const LARGEST_SKIMMED_FILE = 200_000;

export function cluesFor(
  project: Project,
  upgrade: Upgrade,
  registry: Registry,
  records: EvidenceRecord[],
  isSkimmed: boolean = false,
): Clues {
  const ownerOf = ownerFinder(project);
  const surfaces = new Map<string, Promise<PackageSurface | null>>();
  const parting = new Map<string, EvidenceRecord[]>();
  /** Their folders in the cache, which are named by content. */
  const lookedBackOn: string[] = [];
  let areLasting = true;
  let sources: ProjectSources | undefined;
  const surfaceOf = (refs: PackageRef[]): Promise<PackageSurface | null> =>
    remembered(surfaces, refs.map(labelOf).join(), async () => {
      const [own, ...parts] = await Promise.all(refs.map((ref) => packageFiles(registry, ref)));
      areLasting &&= [own, ...parts].every((files) => files?.ok);
      return own?.ok
        ? new PackageSurface(
            own.value,
            parts.flatMap((part) => (part.ok ? part.value : [])),
            isSkimmed ? LARGEST_SKIMMED_FILE : undefined,
          )
        : null;
    });
  const instanceIn = (graph: LockGraph, name: string, file: string): Instance | undefined =>
    targetOf(graph, importerEdge(graph, ownerOf(file)?.pathInRoot ?? '.', name) ?? importerEdge(graph, '.', name));

  async function partingRefsOf(move: { packageName: string; from: string; to: string }): Promise<PackageRef[]> {
    const { packageName: name, from, to } = move;
    const index = valid(from) && valid(to) && !isSkimmed ? await registry.releases(name) : null;
    const published = index?.ok ? index.value.releases.map(({ version }) => version) : null;
    const versions = published ? partingReleases({ name, ...move }, published) : [];
    return versions.slice(0, MOST_MAJORS).map((version) => ({ name, version }));
  }

  return {
    digest: () => {
      const graphs = [upgrade.before, upgrade.after].map(({ instances, importers }) => [
        [...instances.values()].map((one) => `${one.id} ${labelOf(one)} ${one.integrity}`),
        [...importers],
      ]);
      return sha256Hex(JSON.stringify([graphs, records, lookedBackOn.toSorted()]));
    },
    areLasting: () => areLasting,
    importedFile(importer, specifier) {
      const { tree, modules } = (sources ??= new ProjectSources(project));
      const [file, rival] = modules.graph.leadOf(tree.absolute(importer), specifier).files;
      return file !== undefined && rival === undefined ? tree.relative(file) : undefined;
    },
    skimmed: () => cluesFor(project, upgrade, registry, records, true),
    statementsOn(target) {
      const isOwn = (record: EvidenceRecord): boolean => typedPackageOf(record.package) === typedPackageOf(target);
      const own = records.filter(isOwn);
      const earlier = (parting.get(typedPackageOf(target)) ?? []).filter(
        (tag) => !own.some(({ symbol, text }) => symbol === tag.symbol && text === tag.text),
      );
      return [...own, ...earlier];
    },
    async lookBack(findings) {
      const losses = findings.filter(({ kind, level }) => kind.endsWith('-removed') && level !== 'deprecated');
      const names = sortedUnique(losses.map((one) => typedPackageOf(one.package))).filter((name) => !parting.has(name));
      const tagsOf = async (name: string): Promise<void> => {
        const targets = upgrade.targets.filter((target) => typedPackageOf(target.name) === name);
        const tags = (await Promise.all(targets.map(partingRefsOf))).flat().map(async (ref) => {
          const files = await packageFiles(registry, ref);
          if (files.ok) lookedBackOn.push(files.value.folder);
          return files.ok ? deprecatedTags(name, ref.version, files.value) : [];
        });
        parting.set(
          name,
          uniqueBy((await Promise.all(tags)).flat(), ({ symbol, text }) => `${symbol} ${text}`),
        );
      };
      await Promise.all(names.map(tagsOf));
    },
    async versionsOf(target, file) {
      const name = typedPackageOf(target);
      const [old = [], now = []] = [upgrade.before, upgrade.after].map((graph) => {
        const own = [name, typesPackageOf(name)].flatMap((one) => instanceIn(graph, one, file) ?? []);
        return withParts(graph, own);
      });
      if (old.length === 0 || now.length === 0 || old.map(labelOf).join() === now.map(labelOf).join()) return null;
      const [before, after] = await Promise.all([surfaceOf(old), surfaceOf(now)]);
      return before && after && { name, before, after };
    },
    async partingReleasesOf(name, file) {
      const [was, now] = [upgrade.before, upgrade.after].map((graph) => instanceIn(graph, name, file));
      const refs = was && now ? await partingRefsOf({ packageName: was.name, from: was.version, to: now.version }) : [];
      return (await Promise.all(refs.map((ref) => surfaceOf([ref])))).filter((surface) => surface !== null);
    },
    async otherPackage(name, range, file) {
      const declared = instanceIn(upgrade.after, name, file);
      const releases = declared || isSkimmed ? null : await registry.releases(name);
      areLasting &&= releases === null;
      const index = releases?.ok ? releases.value : null;
      const version =
        declared?.version ??
        (index &&
          (index.tags[range] ??
            maxSatisfying(
              index.releases.map(({ version }) => version),
              range,
            )));
      const surface = version ? await surfaceOf([declared ?? { name, version }]) : null;
      return surface && version ? { surface, version, isDeclared: declared !== undefined } : null;
    },
  };
}

/** A package is often published in parts, which share its scope or the start of its name. */
function withParts(graph: LockGraph, own: Instance[]): Instance[] {
  const familyOf = ({ name }: Instance): string => /[a-z\d]+/i.exec(typedPackageOf(name))?.[0] ?? name;
  const isKin = (part: string, whole: string): boolean =>
    part === whole || (whole.length > 4 && part.startsWith(whole));
  const all = new Set(own);
  for (const { edges } of all)
    for (const edge of edges.filter(({ kind }) => kind === 'dependency')) {
      const part = targetOf(graph, edge);
      if (part?.source === 'registry' && own[0] && isKin(familyOf(part), familyOf(own[0]))) all.add(part);
    }
  return uniqueBy(all, labelOf).slice(0, MOST_PARTS);
}
