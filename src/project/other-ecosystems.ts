import { posix } from 'node:path';
import { uniqueBy } from '../host/collections.ts';

const ECOSYSTEM_OF_FILE = new Map(
  Object.entries({
    Python: ['pyproject.toml', 'requirements.txt', 'Pipfile', 'setup.py', 'uv.lock', 'poetry.lock'],
    Go: ['go.mod'],
    Rust: ['Cargo.toml'],
    Ruby: ['Gemfile'],
    PHP: ['composer.json'],
    JVM: ['pom.xml', 'build.gradle', 'build.gradle.kts', 'build.sbt'],
    Swift: ['Package.swift', 'Podfile'],
    Dart: ['pubspec.yaml'],
    Elixir: ['mix.exs'],
    Deno: ['deno.lock'],
    '.NET': ['.csproj', '.fsproj'],
  }).flatMap(([ecosystem, files]) => files.map((file) => [file, ecosystem] as const)),
);

/** The manifests of dependencies that apm does not manage: one for each folder and ecosystem. */
export function otherEcosystemsIn(files: string[]): { ecosystem: string; file: string }[] {
  // Taking every path apart would be slow.
  const endings = new RegExp(`(?:${[...ECOSYSTEM_OF_FILE.keys()].join('|')})$`);
  const found = files
    .filter((file) => endings.test(file))
    .flatMap((file) => {
      const ecosystem = ECOSYSTEM_OF_FILE.get(posix.basename(file)) ?? ECOSYSTEM_OF_FILE.get(posix.extname(file));
      return ecosystem ? [{ ecosystem, file }] : [];
    });
  return uniqueBy(found, ({ ecosystem, file }) => `${ecosystem} ${posix.dirname(file)}`);
}
