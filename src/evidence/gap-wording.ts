import type { NotesGap } from './evidence.schema.ts';

export function gapInWords({ package: name, versions, cause, failure }: NotesGap): string {
  const releases =
    versions.length > 3 ? `${versions[0]} to ${versions.at(-1)} (${versions.length} releases)` : versions.join(', ');
  return `${failure ? 'Not all release notes could be read' : 'No release notes'} for ${name} ${releases}: ${cause}`;
}
