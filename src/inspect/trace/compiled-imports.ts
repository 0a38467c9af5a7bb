import { stringOf } from '../../host/json.ts';
import type { Tsconfig } from '../../modules/tsconfigs.ts';
import { type ModuleReference, type ModuleReferences, packageNameOf } from '../../usage/module-references.ts';

const TYPESCRIPT_FILE = /\.[cm]?tsx?$/i;
/** The compiler's default, as it is Babel's and esbuild's. */
const DEFAULT_JSX_SOURCE = 'react';

/** What a file loads once it is compiled: without imports that serve only types, and with the runtime of its JSX. */
export function compiledImports(
  path: string,
  { references, jsx }: ModuleReferences,
  configs: Tsconfig[],
  isDeclared: (name: string) => boolean,
): ModuleReference[] {
  const source = configs.flatMap(({ options }) => stringOf(options.jsxImportSource) ?? [])[0] ?? DEFAULT_JSX_SOURCE;
  const runtime = jsx ? packageNameOf(source) : null;
  const namesRuntime = ({ specifier }: ModuleReference): boolean =>
    runtime !== null && packageNameOf(specifier) === runtime;
  const dropsTypes = TYPESCRIPT_FILE.test(path) && !configs.some(mayKeepImports);
  const compiled = references.map((reference): ModuleReference =>
    dropsTypes && reference.onlyAsTypes && !namesRuntime(reference) ? { ...reference, loading: 'types' } : reference,
  );
  const loadsRuntime = compiled.some((reference) => reference.loading === 'static' && namesRuntime(reference));
  if (!jsx || runtime === null || loadsRuntime || !isDeclared(runtime)) return compiled;
  return [
    ...compiled,
    { ...jsx, specifier: `${source}/jsx-runtime`, loading: 'static', syntax: 'import', named: [], uses: [] },
  ];
}

function mayKeepImports({ options, isWhole }: Tsconfig): boolean {
  const {
    verbatimModuleSyntax,
    preserveValueImports,
    emitDecoratorMetadata,
    importsNotUsedAsValues = 'remove',
  } = options;
  return (
    !isWhole ||
    [verbatimModuleSyntax, preserveValueImports, emitDecoratorMetadata].includes(true) ||
    importsNotUsedAsValues !== 'remove'
  );
}
