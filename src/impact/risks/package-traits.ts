import { ApmError } from '../../host/errors.ts';
import { type JsonObject, objectOf, parseJsonObject, stringOf } from '../../host/json.ts';
import type { Instance } from '../../managers/lock-graph.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';
import { readPackageFiles } from '../../registry/package-store.ts';
import { INSTALL_SCRIPTS } from '../../registry/packument.ts';
import type { Registry } from '../../registry/registry.ts';

/** What one version of a package asks of those who install it. */
export interface Traits {
  hasInstallScript: boolean;
  /** Its `engines.node`. */
  node: string | null;
  licence: string | null;
}

export async function manifestInTarball(registry: Registry, instance: Instance): Promise<Lookup<JsonObject>> {
  const files = await readPackageFiles(registry, instance, ['package.json']);
  if (!files.ok) return files;
  try {
    return found(parseJsonObject({ path: 'its package.json', text: files.value['package.json'] ?? '' }));
  } catch (error) {
    if (!(error instanceof ApmError)) throw error;
    return failed('bad-response', error.message);
  }
}

export function traitsOf({ hasInstallScript }: Instance, manifest: JsonObject): Traits {
  const scripts = objectOf(manifest.scripts);
  const licences = [manifest.license ?? manifest.licenses]
    .flat()
    .map((entry) => stringOf(objectOf(entry).type ?? entry));
  return {
    hasInstallScript: Boolean(
      hasInstallScript || manifest.hasInstallScript || INSTALL_SCRIPTS.some((name) => scripts[name]),
    ),
    node: stringOf(objectOf(manifest.engines).node),
    licence: licences.filter(Boolean).join(' OR ') || null,
  };
}
