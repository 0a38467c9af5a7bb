export const MEBIBYTE = 1024 * 1024;

// In milliseconds.
export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

/** The largest inputs that apm reads, each far above what real projects have. */
export const LIMITS = {
  manifestBytes: 8 * MEBIBYTE,
  lockBytes: 128 * MEBIBYTE,
  sourceBytes: 8 * MEBIBYTE,
  packumentBytes: 256 * MEBIBYTE,
  tarballBytes: 512 * MEBIBYTE,
  unpackedBytes: 2048 * MEBIBYTE,
  documentBytes: 256 * MEBIBYTE,
  nesting: 200,
  aliasedValues: 1_000_000,
  specifierCharacters: 4096,
  requestMs: 5 * MINUTE,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes >= 1024 * MEBIBYTE) return `${(bytes / 1024 / MEBIBYTE).toFixed(1)} GiB`;
  return bytes < MEBIBYTE ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / MEBIBYTE).toFixed(1)} MiB`;
}
