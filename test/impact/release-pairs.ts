import { code } from './moving.ts';

export const esm = (text: string) => code(text, {}, { type: 'module' });
export const typed = (text: string, types: string, more = {}) => code(text, { 'index.d.ts': types }, more);
export const both = (make, old, fresh) => [make(old), make(fresh)];
export const strict = { 'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', types: [] } } };
export const ts = (text: string, more = {}, options = {}) => ({
  'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', types: [], ...options } },
  'main.mts': text,
  ...more,
});
export const js = (text: string) => ({ 'main.mjs': text });
export const nowAsync = [
  typed('exports.load = (t) => String(t);', 'export function load(t: string): string;'),
  typed('exports.load = async (t) => String(t);', 'export function load(t: string): Promise<string>;'),
];
export const nowAsyncUntyped = both((a) => code(`exports.load = ${a} (t) => 'a' + t;`), '', 'async');
export const nowUndefined = both(
  (none) =>
    typed(
      `exports.find = (key) => (require('fs').existsSync(key) ? key : ${none});`,
      `export function find(key: string): string | ${none};`,
    ),
  'null',
  'undefined',
);
export const elsewhere = (text: string) => both((n) => code(`${text} exports.other = () => ${n};`), 1, 2);
