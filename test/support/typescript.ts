import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const TSC = { bin: { tsc: 'bin/tsc' }, files: { 'bin/tsc': '#!/usr/bin/env node\n' } };

/** A real compiler, with only the library of ES5. */
function releaseIn(folder) {
  const lib = join(import.meta.dirname, 'managers/node_modules', folder, 'lib');
  const names = readdirSync(lib).filter((name) => /^(?:typescript\.js|lib\.(?:es5|decorators).*)$/.test(name));
  const files = Object.fromEntries(names.map((name) => [`lib/${name}`, readFileSync(join(lib, name), 'utf8')]));
  return { ...TSC, files: { ...TSC.files, ...files } };
}

/** TypeScript 4.2.4. */
export const TYPESCRIPT_4 = releaseIn('typescript4');
/** TypeScript 5.4.5. */
export const TYPESCRIPT_5 = releaseIn('typescript5');
