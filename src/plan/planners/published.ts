import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { isObject, jsonOrNull, objectOf, stringOf } from '../../host/json.ts';
import { ownVersion } from '../../host/own-version.ts';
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
    const manifest = objectOf(jsonOrNull(files.value['package.json'] ?? ''));
    const nativeModules = jsonOrNull(files.value['bundledNativeModules.json'] ?? '');
    return {
      target: { ...target, manifest, nativeModules: isObject(nativeModules) ? nativeModules : null },
      unknown: [],
    };
  }
  const slim = await registry.manifest(ref.name, ref.version);
  const unknown = [
    { name: target.name, code: files.code, message: `what it asks of other packages is unknown: ${files.message}` },
  ];
  return { target: { ...target, manifest: slim.ok ? slim.value : {}, nativeModules: null }, unknown };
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
