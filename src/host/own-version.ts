import { createRequire } from 'node:module';

export function ownVersion(): string {
  return (createRequire(import.meta.url)('apm-planner/package.json') as { version: string }).version;
}

/** Part of the key of every stored result. Another build, even of the same version, or another Node may find other things. */
export function buildIdentity(): string {
  return `${createRequire(import.meta.url)('#build')} ${process.version} ${process.platform}`;
}
