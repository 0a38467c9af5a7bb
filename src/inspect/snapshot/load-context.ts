import { sortedUnique } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import type { LoadContext } from './snapshot.schema.ts';

/** The values of Node's `process.platform` and `process.arch`, which manifests use, and those of WebAssembly builds. */
const KNOWN = {
  os: 'aix android cygwin darwin freebsd haiku linux netbsd openbsd openharmony sunos win32'.split(' '),
  cpu: 'arm arm64 ia32 loong64 mips mips64el mipsel ppc ppc64 riscv64 s390 s390x wasm32 x64'.split(' '),
};

/** Defaults to this machine, under Node. */
export function loadContextOf({ os, cpu, conditions = ['node'] }: Partial<LoadContext> = {}): LoadContext {
  return {
    os: os === undefined ? process.platform : known('os', os),
    cpu: cpu === undefined ? process.arch : known('cpu', cpu),
    conditions: sortedUnique(conditions),
  };
}

export function isThisMachine({ os, cpu }: LoadContext): boolean {
  return os === process.platform && cpu === process.arch;
}

function known(field: keyof typeof KNOWN, value: string): string {
  if (KNOWN[field].includes(value)) return value;
  throw new ApmError('invalid-option', `"${value}" is not a value of ${field} that packages name.`, {
    hint: didYouMean(value, KNOWN[field]) ?? `Use one of ${KNOWN[field].join(', ')}.`,
  });
}
