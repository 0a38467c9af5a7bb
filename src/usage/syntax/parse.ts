import { type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import type { MarkupName } from '../markup.ts';

export type Dialect = 'js' | 'ts' | 'tsx';

/** Code whose lines and columns are those of the file that holds it. */
export interface Script {
  code: string;
  dialect: Dialect;
  /** The names that a component's markup takes from it. */
  markup: MarkupName[];
}

const PROPOSALS: ParserPlugin[] = [
  'decorators-legacy',
  'decoratorAutoAccessors',
  'sourcePhaseImports',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'exportDefaultFrom',
  'functionBind',
];

const DIALECTS: Record<Dialect, ParserPlugin[]> = {
  js: ['jsx', 'flow'],
  ts: ['typescript'],
  tsx: ['jsx', 'typescript'],
};

/** Babel recovers from these by guessing. Its other complaints, such as a name declared twice, leave the tree exact. */
export const BROKEN_SYNTAX = /^(?:MissingSemicolon|UnexpectedToken|Unterminated)/;

/** Throws where there is no tree at all. */
export function parseScript({ code, dialect }: Script): { program: Program; error: Error | undefined } {
  const { program, errors } = parse(code, {
    sourceType: 'unambiguous',
    errorRecovery: true,
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    createImportExpressions: true,
    plugins: [...DIALECTS[dialect], ...PROPOSALS],
  });
  return { program, error: errors?.find(({ reasonCode }) => BROKEN_SYNTAX.test(reasonCode)) };
}
