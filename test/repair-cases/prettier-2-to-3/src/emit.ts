import * as prettier from 'prettier';

const STYLE: prettier.Options = { parser: 'typescript', singleQuote: true };

export async function emitModel(name: string, fields: string[]) {
  const body = fields.map((field) => field + ':string').join(';');
  const code: string = prettier.format('export interface ' + name + '{' + body + '}', STYLE);
  return { path: name.toLowerCase() + '.ts', code };
}

export function lineCount(source: string): number {
  return prettier.format(source, STYLE).trimEnd().split('\n').length;
}
