import { type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import { attempt } from '../../host/errors.ts';
import type { MarkupName } from '../markup.ts';

export type Dialect = 'js' | 'ts' | 'tsx';

/** Code whose lines and columns are those of the file that holds it. */
export interface Script {
  code: string;
  dialect: Dialect;
  /** The names that a component's markup takes from it. */
  markup: MarkupName[];
}

interface Parsed {
  program: Program;
  error: Error | undefined;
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
  js: ['jsx'],
  ts: ['typescript'],
  tsx: ['jsx', 'typescript'],
};

/** Babel recovers from these by guessing. Its other complaints, such as a name declared twice, leave the tree exact. */
export const BROKEN_SYNTAX = /^(?:MissingSemicolon|UnexpectedToken|Unterminated)/;

/** Throws where there is no tree at all. */
export function parseScript({ code, dialect }: Script): Parsed {
  if (dialect !== 'js') return parseWith(code, DIALECTS[dialect]);
  // Little JavaScript has Flow's types, and looking for them slows the parser by a quarter.
  const standard = code.includes('@flow') ? undefined : attempt(() => parseWith(code, DIALECTS.js));
  return standard && !standard.error ? standard : parseWith(code, [...DIALECTS.js, 'flow']);
}

/** Null where the syntax is broken. */
export function cleanTreeOf(script: Script): Program | null {
  const parsed = attempt(() => parseScript(script));
  return parsed && !parsed.error ? parsed.program : null;
}

function parseWith(code: string, plugins: ParserPlugin[]): Parsed {
  const { program, errors } = parse(code, {
    sourceType: 'unambiguous',
    errorRecovery: true,
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    createImportExpressions: true,
    plugins: [...plugins, ...PROPOSALS],
  });
  return { program, error: errors?.find(({ reasonCode }) => BROKEN_SYNTAX.test(reasonCode)) };
}
