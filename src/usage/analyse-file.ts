import { sortedBy } from '../host/collections.ts';
import { messageOf } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import { withoutBom } from '../host/text-form.ts';
import { isDeclarationFile, scriptsIn } from './analyzers.ts';
import type { ModuleReference, ModuleReferences, Position } from './module-references.ts';
import { type Script, parseScript } from './syntax/parse.ts';
import { referencesInScript } from './syntax/script-references.ts';

/** Every module that one source file loads, relative ones too. This loads Babel and blocks: for many files, use `analyseFiles`. */
export function analyseFile({ path, text }: TextFile): ModuleReferences {
  const scripts = scriptsIn(path, withoutBom(text)).map(analyseScript);
  const references = inSourceOrder(scripts.flatMap((script) => script.references)).map(
    (reference): ModuleReference => ({
      ...reference,
      loading: isDeclarationFile(path) ? 'types' : reference.loading,
      uses: inSourceOrder(reference.uses),
    }),
  );
  const computed = inSourceOrder(scripts.flatMap((script) => script.computed));
  const unfollowed = scripts.flatMap((script) => script.unfollowed ?? []);
  const jsx = scripts.find((script) => script.jsx)?.jsx;
  return {
    references,
    computed,
    unfollowed,
    jsx,
    failure: scripts.find(({ failure }) => failure !== null)?.failure ?? null,
  };
}

function analyseScript(script: Script): ModuleReferences {
  try {
    const { program, error } = parseScript(script);
    return { ...referencesInScript(program, script.markup), failure: error ? causeOf(error) : null };
  } catch (error) {
    return { references: [], computed: [], failure: causeOf(error) };
  }
}

function causeOf(error: unknown): string {
  if (error instanceof RangeError) return 'it nests too deeply';
  // Babel ends its message with a position whose column counts from 0.
  return messageOf(error).replace(
    /\.? \((\d+):(\d+)\)$/,
    (_, line: string, column: string) => ` at line ${line}, column ${Number(column) + 1}`,
  );
}

function inSourceOrder<T extends Position>(items: T[]): T[] {
  return sortedBy(
    items,
    ({ line }) => line,
    ({ column }) => column,
  );
}
