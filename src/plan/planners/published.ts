import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { nodeRangeOf } from '../../candidates/dependency-rows.ts';
import { needsNewerNode } from '../../candidates/flags.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type JsonObject, objectOf, stringOf, stringsOf } from '../../host/json.ts';
import { ownVersion } from '../../host/own-version.ts';
import type { InstallRoot } from '../../project/install-root.ts';
import { readPackageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import { blocker } from '../blockers.ts';
import type { Blocker, Target } from '../resolution.schema.ts';
import { labelOfChoice } from '../targets/choice.ts';
import type { PlannerTarget } from './planner.ts';

export interface Published {
  target: PlannerTarget;
  unknown: (Diagnostic & { name: string })[];
}

/** Reads what a target publishes from its tarball, since registries drop the fields that they don't know. */
export async function readPublished(registry: Registry, target: Target): Promise<Published> {
  const ref = { name: target.packageName, version: target.to };
  const files = await readPackageFiles(registry, ref, ['package.json', 'bundledNativeModules.json']);
  if (files.ok) {
    const manifest = parsed(files.value['package.json']) ?? {};
    return {
      target: { ...target, manifest, nativeModules: parsed(files.value['bundledNativeModules.json']) },
      unknown: [],
    };
  }
  const slim = await registry.manifest(ref.name, ref.version);
  const unknown = [
    { name: target.name, code: files.code, message: `what it asks of other packages is unknown: ${files.message}` },
  ];
  return { target: { ...target, manifest: slim.ok ? slim.value : {}, nativeModules: null }, unknown };
}

function parsed(text: string | undefined): JsonObject | null {
  try {
    return objectOf(JSON.parse(text ?? ''));
  } catch {
    return null;
  }
}

export function hostBlockers(targets: PlannerTarget[]): Blocker[] {
  return targets.flatMap((target) => {
    const range = stringOf(objectOf(target.manifest.apm).host);
    if (range === null || validRange(range) === null || satisfies(ownVersion(), range, { includePrerelease: true }))
      return [];
    const message = `${labelOfChoice(target)} can be planned only by apm ${range}, and this is ${ownVersion()}. Update apm-planner, and run it again.`;
    return [blocker('restart-required', message, { package: target.name })];
  });
}

/** Where a target will not install or run. They are warnings, since a plan is the same on every machine. */
export function platformWarnings(root: InstallRoot, targets: PlannerTarget[]): Diagnostic[] {
  return targets.flatMap((target) => {
    const { manifest, to: version, workspaces, transitive } = target;
    const label = labelOfChoice(target);
    const node = stringOf(objectOf(manifest.engines).node) ?? undefined;
    const tooOld = workspaces
      .map((workspace) => nodeRangeOf(root, workspace))
      .find((range) => needsNewerNode({ version, node }, range));
    const platforms = transitive ? [] : [...stringsOf(manifest.os), ...stringsOf(manifest.cpu)];
    return [
      ...(tooOld
        ? [
            {
              code: 'needs-newer-node',
              message: `${label} needs Node ${node}, and the project's engines say ${tooOld}.`,
            },
          ]
        : []),
      ...(platforms.length > 0
        ? [{ code: 'platform-bound', message: `${label} installs only on these platforms: ${platforms.join(', ')}.` }]
        : []),
    ];
  });
}
