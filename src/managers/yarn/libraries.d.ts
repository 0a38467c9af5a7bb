// The parts of these libraries that apm uses. They ship no types.

declare module '@yarnpkg/lockfile' {
  const lockfile: {
    /** Keys that share an entry get the same object. */
    parse(text: string): { object: Record<string, unknown> };
    stringify(entries: Record<string, unknown>): string;
  };
  export default lockfile;
}

declare module 'npm-registry-fetch/lib/default-opts.js' {
  const defaults: { registry: string };
  export default defaults;
}
