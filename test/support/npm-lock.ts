/** A package-lock.json for tests that only read one. Each folder gets a version, or a whole entry. */
export function lockOf(folders: Record<string, string | object>, lockfileVersion = 3) {
  const entries = Object.entries(folders).map(([folder, entry]) => [
    folder,
    typeof entry === 'string' ? { version: entry } : entry,
  ]);
  return { lockfileVersion, packages: { '': {}, ...Object.fromEntries(entries) } };
}
