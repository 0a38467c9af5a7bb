import { type CompilerOptions, type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import { isStandardFile } from '../types/compiler.ts';
import type { Workspace } from '../workspace.ts';
import type { Diagnosis, Tsc } from './tsc.ts';

/** The bundled compiler's defaults, which its API does not expose. A test compares them with its `--help`. */
export const BUNDLED_DEFAULTS = {
  types: '',
  strict: 'true',
  noUncheckedSideEffectImports: 'true',
  esModuleInterop: 'true',
  target: 'es2026',
  module: 'esnext',
};

/** apm's own TypeScript, with the project's files and options exactly as they are written. */
export function bundledCompiler({ compiler, configs }: Workspace, mount: Mount): Tsc {
  return {
    run({ config, flags, roots, files, skipsDeclarations }) {
      const line = compiler.parseFlags(flags, mount);
      const parsed = config ? compiler.parseConfig(config, mount) : undefined;
      const options: CompilerOptions & { baseUrl?: string } = { ...parsed?.options, ...line.options };
      // The compiler refuses `baseUrl`. It is turned into `paths`, or every import that depends on it would be an error
      // too.
      if (config && options.baseUrl) options.paths = configs.tsconfigsAfter.at(config).aliases;
      const rootFiles = files?.length === 0 ? [] : (roots ?? (parsed ?? line).fileNames);
      const errors = compiler.readAsWritten(mount, rootFiles, options, (program) => {
        const reported = program
          .getSourceFileNames()
          .filter((file) => files?.includes(file) ?? !isStandardFile(file, mount));
        const declared = (options.declaration || options.composite) && !skipsDeclarations ? reported : [];
        const general = [...line.errors, ...(parsed?.errors ?? []), ...program.getProgramDiagnostics()];
        const sources = declared.filter((file) => !isDeclarationFile(file));
        const inFiles = [
          ...(reported.length > 0 ? program.getSyntacticDiagnostics(reported) : []),
          ...(reported.length > 0 ? program.getSemanticDiagnostics(reported) : []),
          ...(sources.length > 0 ? program.getDeclarationDiagnostics(sources) : []),
        ];
        return [...told(general, true), ...told(inFiles)];
      });
      return {
        errors,
        defaults: Object.fromEntries(Object.entries(BUNDLED_DEFAULTS).filter(([name]) => !(name in options))),
        emits: !options.noEmit && !options.emitDeclarationOnly,
        references: parsed?.projectReferences?.map(({ path }) => path) ?? [],
      };
    },
  };
}

function told(errors: readonly Diagnostic[], isGeneral?: true): Diagnosis[] {
  return errors
    .filter(({ category }) => category === 1)
    .map((error) => ({
      file: error.fileName ?? null,
      start: Math.max(error.pos, 0),
      code: error.code,
      message: flattenDiagnosticMessage(error, '\n'),
      isGeneral,
    }));
}
