import { posix } from 'node:path';
import { scriptsIn } from '../../usage/analyzers.ts';
import { blank, withoutFrontmatter } from '../../usage/components.ts';
import type { Framework } from '../../usage/markup.ts';
import { type Script, parseScript } from '../../usage/syntax/parse.ts';
import type { Mount } from '../mount/mount.ts';
import { astroCode, svelteCode } from './braces.ts';
import { type Placed, type ProbedTag, Writer } from './code.ts';
import { helperSpecifier } from './helpers.ts';
import { topLevelNames } from './script-names.ts';
import { readMarkup } from './tree.ts';
import { vueCode } from './vue.ts';

/**
 * The text that the compiler reads for a component. The script keeps its position, and code for the markup follows
 * after the end of the file.
 */
export interface Compiled {
  source: string;
  text: string;
  /** Empty where the markup could not be read. */
  pieces: Placed[];
  tags: ProbedTag[];
}

const FRAMEWORK = /\.(vue|svelte|astro)$/;
const COMPILED = /(\.(?:vue|svelte|astro))\.(?:tsx?|js)$/;

/** The last result for each path. Both sides of an upgrade read the same text. */
const known = new Map<string, Compiled>();

export function frameworkOf(path: string): Framework | undefined {
  return FRAMEWORK.exec(path)?.[1] as Framework | undefined;
}

/** Undefined for a file that is no component. */
export function compiledComponent(mount: Mount, path: string): Compiled | undefined {
  const framework = frameworkOf(path);
  const source = framework && mount.read(path);
  if (!framework || source === undefined) return undefined;
  const last = known.get(path);
  const compiled = last?.source === source ? last : compile(path, source, framework, !mount.packageAt(path));
  known.set(path, compiled);
  return compiled;
}

/** Where in a component's file a range of its compiled text comes from. Undefined for one of the script. */
export function placeInMarkup(mount: Mount, path: string, start: number, end?: number): [number, number?] | undefined {
  const compiled = compiledComponent(mount, path);
  if (!compiled || start <= compiled.source.length) return undefined;
  const piece = compiled.pieces.findLast(({ at }) => at <= start) ?? compiled.pieces[0];
  if (!piece) return [0];
  const isCopied = piece.as === undefined && start >= piece.at && start < piece.at + piece.length;
  const from = isCopied ? piece.start + start - piece.at : piece.start;
  return end === undefined ? [from] : [from, isCopied ? Math.min(from + end - start, piece.end) : piece.end];
}

/** Whether a position of a file, by the compiler's name for it, is in the script, in what the markup writes, or in neither. */
export function regionOf(
  mount: Mount,
  file: string | undefined,
  position: number,
): 'script' | 'markup' | 'scaffolding' {
  const compiled =
    file && COMPILED.test(file) && !mount.kindOf(file) && compiledComponent(mount, file.replace(COMPILED, '$1'));
  if (!compiled || position <= compiled.source.length) return 'script';
  const piece = compiled.pieces.findLast(({ at }) => at <= position);
  return piece && !piece.isMuted && position < piece.at + piece.length ? 'markup' : 'scaffolding';
}

function compile(path: string, source: string, framework: Framework, readsMarkup: boolean): Compiled {
  const script: Script = scriptsIn(path, source)[0] ?? { code: '', dialect: 'js', markup: [] };
  const hasDefault = /\bexport\s+default\b|\bas\s+default\b/.test(script.code);
  const start = `${script.code}${blank(source.slice(script.code.length))}\n;${hasDefault ? '' : defaultExport(script, framework)}\n`;
  const bare: Compiled = { source, text: start, pieces: [], tags: [] };
  if (!readsMarkup) return bare;
  try {
    const writer = new Writer(source, framework === 'svelte');
    const nodes = readMarkup(framework === 'astro' ? withoutFrontmatter(source) : source, framework);
    const code =
      framework === 'vue'
        ? vueCode(nodes, parseScript(script).program, hasDefault ? `./${posix.basename(path)}.js` : null, writer)
        : framework === 'svelte'
          ? svelteCode(nodes, topLevelNames(parseScript(script).program), script.dialect, writer)
          : astroCode(nodes, writer);
    if (code === null) return bare;
    const opening = `import * as __m from '${helperSpecifier(framework)}';\nconst __view = __m.any;\n`;
    const { text, pieces } = writer.render([opening, code], start.length);
    return parseScript({ ...script, code: text }).error
      ? bare
      : { source, text: start + text, pieces, tags: writer.tags };
  } catch (error) {
    // Its uses then stay unchecked.
    if (error instanceof SyntaxError || error instanceof RangeError) return bare;
    throw error;
  }
}

/** Astro takes a component's props from the type of that name. */
function defaultExport({ code, dialect }: Script, framework: Framework): string {
  if (framework === 'astro' && /\b(?:interface|type)\s+Props\b/.test(code))
    return 'export default (props: Props): any => props;';
  return dialect === 'js' ? 'export default /** @type {any} */ (0);' : 'export default 0 as any;';
}
