import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import { stringsOf } from '../host/json.ts';
import { type FileTree, ancestorsOf } from './file-tree.ts';
import { Tsconfigs } from './tsconfigs.ts';

const BUILT_FILE = /(\.d)?\.[cm]?[jt]s$/;
const BUILD_FOLDER = /^(?:dist|lib|build|out)\b/;
const TYPESCRIPT = ['.ts', '.tsx', '.mts', '.cts'];
const JAVASCRIPT = ['.js', '.jsx'];

/** Finds what a workspace builds a file or a folder from: `dist/esm/a.d.ts` leads to `src/a.ts`. */
export class WorkspaceSources {
  readonly #tree: FileTree;
  readonly #tsconfigs: Tsconfigs;
  readonly #outputs = new Map<string, string[]>();
  readonly #builders = new Map<string, string | undefined>();
  readonly #roots = new Map<string, string[]>();

  constructor(tree: FileTree) {
    this.#tree = tree;
    this.#tsconfigs = new Tsconfigs(tree, (path) => path);
  }

  /** Whether a path in the workspace, in parts, lies where its build would write. */
  isInOutput(workspace: string, inner: string[]): boolean {
    return BUILD_FOLDER.test(inner[0] ?? '') || this.#writesTo(workspace, [workspace, ...inner].join('/'));
  }

  /** The folder whose tsconfig says that it writes to this one. It need not be a workspace. */
  builderOf(folder: string, root: string): string | undefined {
    return remembered(this.#builders, folder, () =>
      ancestorsOf(folder).find(
        (home) => `${home}/`.startsWith(`${root}/`) && home !== folder && this.#writesTo(home, folder),
      ),
    );
  }

  /**
   * The source of a built file that exists. That is a TypeScript file beside it, or for a file in the output folder the
   * matching one in the source folder.
   */
  builtFrom(workspace: string, path: string): string | undefined {
    const inner = path.slice(workspace.length + 1).split('/');
    const beside = BUILT_FILE.test(path) ? TYPESCRIPT.map((ending) => path.replace(BUILT_FILE, ending)) : [];
    const twin = this.isInOutput(workspace, inner) ? this.of(workspace, inner) : undefined;
    return [...beside, twin].find((other) => other && other !== path && this.#tree.kindOf(other) === 'file');
  }

  /** `inner` is a path in the workspace, in parts. */
  of(workspace: string, inner: string[]): string | undefined {
    if (inner.includes('node_modules')) return undefined;
    const isFile = BUILT_FILE.test(inner.at(-1) ?? '');
    const endings = /\.[cm]?js$/.test(inner.at(-1) ?? '') ? [...TYPESCRIPT, ...JAVASCRIPT] : TYPESCRIPT;
    for (const root of remembered(this.#roots, workspace, () => this.#rootsOf(workspace))) {
      const twin = inner
        .map((_, skipped) => [root, ...inner.slice(skipped + Number(!isFile))].join('/'))
        .flatMap((path) => (isFile ? endings.map((ending) => path.replace(BUILT_FILE, ending)) : path))
        .find((path) => this.#tree.kindOf(path) === (isFile ? 'file' : 'directory'));
      if (twin) return twin;
    }
    return undefined;
  }

  #writesTo(home: string, path: string): boolean {
    const outputs = remembered(this.#outputs, home, () => {
      const config = `${home}/tsconfig.json`;
      const all = this.#tree.kindOf(config) === 'file' ? this.#tsconfigs.at(config).outputs : [];
      return all.map((output) => posix.join(output, '/')).filter((output) => !`${home}/`.startsWith(output));
    });
    return outputs.some((output) => `${path}/`.startsWith(output));
  }

  /** The folders that may hold the source, the likeliest first. */
  #rootsOf(workspace: string): string[] {
    const { options, include } = this.#tsconfigs.at(`${workspace}/tsconfig.json`);
    const included = include.map((pattern) => pattern.replace(/[^/]*(?:\*.*|\.\w+)$/, ''));
    const roots = [...stringsOf(options.rootDir), 'src', ...included.slice(0, 1), '.'];
    return [...new Set(roots.filter((root) => !root.startsWith('..')).map((root) => posix.join(workspace, root, '.')))];
  }
}
