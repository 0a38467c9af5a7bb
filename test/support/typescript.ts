import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const LIB = join(import.meta.dirname, 'managers/node_modules/typescript5/lib');
const names = readdirSync(LIB).filter((name) => /^(?:typescript\.js|lib\.(?:es5|decorators).*)$/.test(name));

export const TSC = { bin: { tsc: 'bin/tsc' }, files: { 'bin/tsc': '#!/usr/bin/env node\n' } };

/** The real compiler of TypeScript 5.4.5, with only the library of ES5. */
export const TYPESCRIPT_5 = {
  ...TSC,
  files: {
    ...TSC.files,
    ...Object.fromEntries(names.map((name) => [`lib/${name}`, readFileSync(join(LIB, name), 'utf8')])),
  },
};
