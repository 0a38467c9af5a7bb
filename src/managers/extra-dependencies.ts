import { objectOf, parseJsonObject } from '../host/json.ts';
import type { Stage } from './resolver.ts';

/**
 * Runs `work` while a staged manifest also asks for these `npm:` specifiers. Each is under an alias, which collides with
 * no declaration and to which no override applies.
 */
export async function withExtraDependencies<T>(
  stage: Stage,
  path: string,
  specifiers: string[],
  work: () => Promise<T>,
): Promise<T> {
  const text = stage.read(path) ?? '';
  const manifest = parseJsonObject({ path, text });
  const aliases = Object.fromEntries(specifiers.map((specifier, index) => [`apm-target-${index}`, specifier]));
  stage.write(path, JSON.stringify({ ...manifest, dependencies: { ...objectOf(manifest.dependencies), ...aliases } }));
  const result = await work();
  stage.write(path, text);
  return result;
}
