import major from 'semver/functions/major.js';
import { groupBy, sortedBy } from '../../host/collections.ts';
import { isObject, objectOf, parseJsonObject, stringOf } from '../../host/json.ts';
import { readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import { importerEdge, targetOf } from '../lock-graph.ts';
import type { Moves, Resolver, Stage, TransitiveMove } from '../resolver.ts';
import { networkFlags } from '../resolver-environment.ts';
import { lockOnlyCall, stageNpmrc } from './settings.ts';

export const npmResolver: Resolver = {
  defaultLockfile: 'package-lock.json',
  requirement: ({ pinnedVersion }) => ({
    command: 'npm',
    // Overrides, which a transitive move needs, came with 8.3.
    accepts: pinnedVersion ? `${major(pinnedVersion)}.x` : '>=8.3',
    preferred: pinnedVersion ?? '11.x',
    env: {},
    distribution: { packageName: 'npm', entry: 'bin/npm-cli.js', native: false },
  }),
  untrustedCode: async () => [],
  resolve,
  frozenInstall: ({ runScripts, offline, registry }) => ({
    args: [
      'ci',
      '--include=dev',
      `--ignore-scripts=${!runScripts}`,
      '--no-audit',
      '--no-fund',
      ...networkFlags({ offline, registry }),
    ],
  }),
  rebuildCommand: () => 'npm rebuild',
};

/**
 * Pin, then relax: a range alone would overshoot the target. The pinned runs are forced, because npm judges a joint
 * move against the old lock's peers and refuses valid ones. The last run is not, so it shows what `npm ci` will say.
 */
async function resolve(stage: Stage, { direct, transitive }: Moves): Promise<void> {
  stageNpmrc(stage);
  const name = lockName(stage);
  const forced = (...command: string[]): ReturnType<Stage['run']> =>
    stage.run(lockOnlyCall(stage, [...command, '--force']));

  for (const { site, pinned } of direct) await stage.setSpecifier(site, pinned);
  const pinnedRun = direct.length > 0 ? await forced('install') : null;
  // One at a time, since npm drops a parent's override under an override of that parent. So parents go last.
  const isParent = ({ packageName }: TransitiveMove): boolean =>
    transitive.some(({ parents }) => parents.some(({ parent }) => parent.name === packageName));
  for (const moves of groupBy(
    sortedBy(transitive, (move) => Number(isParent(move))),
    ({ packageName }) => packageName,
  ).values()) {
    const restore = await overrideTransitives(stage, moves);
    await forced('update', ...new Set(moves.flatMap(({ parents }) => parents.map((edge) => edge.name))));
    restore();
  }
  for (const { site, after } of direct) await stage.setSpecifier(site, after);

  const isSettled = pinnedRun && !pinnedRun.stderr.includes('ERESOLVE') && transitive.length === 0;
  if (!isSettled || direct.some(({ pinned, after }) => pinned !== after)) {
    // An earlier run has just fetched all the metadata that this one needs.
    const hasRun = direct.length + transitive.length > 0;
    const plain = await stage.attempt(lockOnlyCall(stage, ['install', ...(hasRun ? ['--prefer-offline'] : [])]));
    if (plain.status !== 0) {
      await forced('install');
      stage.notePeerRefusal(plain);
    }
  }
  // Where the manifest has no name, npm names the lock after the folder, which differs between checkouts.
  if (name !== null) await stage.setSpecifier({ file: stage.lockfile, keys: ['name'] }, name);
}

function lockName(stage: Stage): string | null {
  const file = stage.root.manifests.get('.')?.name
    ? null
    : readTextFile(stage.directory, stage.lockfile, LIMITS.lockBytes);
  return file && stringOf(parseJsonObject(file).name);
}

/**
 * `npm update NAME` moves every copy of the name. So each parent gets an override, to the target or to where it is now,
 * and each workspace that declares the name gets a pin. Returns what takes all that out again.
 */
async function overrideTransitives(stage: Stage, moves: TransitiveMove[]): Promise<() => void> {
  const { graph, root } = stage;
  const saved = [...root.manifests.values()].map(({ path }) => [path, stage.read(path) ?? ''] as const);
  const moved = moves.flatMap(({ parents, version, packageName }) =>
    parents.map((edge) => ({ ...edge, version, packageName })),
  );
  const names = new Set(moved.map(({ name }) => name));
  const manifest = parseJsonObject({ path: 'package.json', text: stage.read('package.json') ?? '' });
  const overrides = objectOf(manifest.overrides);
  const instances = [...(graph?.instances.values() ?? [])];

  for (const parent of instances) {
    for (const edge of parent.edges.filter(({ name }) => names.has(name))) {
      const locked = graph && targetOf(graph, edge);
      if (locked?.source !== 'registry') continue;
      const version =
        moved.find((move) => move.parent.id === parent.id && move.name === edge.name)?.version ?? locked.version;
      const hasSiblings = instances.some((other) => other.name === parent.name && other.version !== parent.version);
      const key = hasSiblings ? `${parent.name}@${parent.version}` : parent.name;
      const existing = overrides[key];
      const specifier = locked.name === edge.name ? version : `npm:${locked.name}@${version}`;
      // Without `*`, the version in the key would also override the parent itself.
      overrides[key] = { ...(isObject(existing) ? existing : { '.': existing ?? '*' }), [edge.name]: specifier };
    }
  }
  stage.write(
    'package.json',
    `${JSON.stringify({ ...manifest, overrides }, null, /^[ \t]+/m.exec(saved[0]?.[1] ?? '')?.[0] ?? 2)}\n`,
  );

  for (const [workspace, { path, data }] of root.manifests) {
    for (const field of ['dependencies', 'devDependencies', 'optionalDependencies']) {
      for (const name of Object.keys(objectOf(data[field])).filter((key) => names.has(key))) {
        const locked = graph && targetOf(graph, importerEdge(graph, workspace, name));
        if (locked?.source === 'registry' && locked.name === name)
          await stage.setSpecifier({ file: path, keys: [field, name] }, locked.version);
      }
    }
  }
  return () => saved.forEach(([path, text]) => stage.write(path, text));
}
