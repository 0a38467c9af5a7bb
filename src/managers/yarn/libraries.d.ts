// The parts of these libraries that apm uses. They ship no types.

declare module '@yarnpkg/lockfile' {
  /** Keys that share an entry get the same object. */
  export function parse(text: string): { object: Record<string, unknown> };
  export function stringify(entries: Record<string, unknown>): string;
}

declare module 'npm-registry-fetch/lib/default-opts.js' {
  const defaults: { registry: string };
  export default defaults;
}
