import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { objectOf, parseJsonObject, stringsOf } from '../../host/json.ts';
import type { Disk } from './disk.ts';

const BUILT_FILE = /(\.d)?\.[cm]?[jt]s$/;
const TYPESCRIPT = ['.ts', '.tsx', '.mts', '.cts'];
const JAVASCRIPT = ['.js', '.jsx'];

/** Finds what a workspace builds a file or a folder from: `dist/esm/a.d.ts` leads to `src/a.ts`. */
export class WorkspaceSources {
  readonly #disk: Disk;
  readonly #roots = new Map<string, string[]>();

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  /** `inner` is a path in the workspace, in parts. */
  of(workspace: string, inner: string[]): string | undefined {
    if (inner.includes('node_modules')) return undefined;
    const isFile = BUILT_FILE.test(inner.at(-1) ?? '');
    const endings = /\.[cm]?js$/.test(inner.at(-1) ?? '') ? [...TYPESCRIPT, ...JAVASCRIPT] : TYPESCRIPT;
    return remembered(this.#roots, workspace, () => this.#rootsOf(workspace))
      .flatMap((root) =>
        inner.map((_, skipped) => posix.join(workspace, root, ...inner.slice(skipped + Number(!isFile)))),
      )
      .flatMap((twin) => (isFile ? endings.map((ending) => twin.replace(BUILT_FILE, ending)) : twin))
      .find((twin) => this.#disk.kindOf(twin) === (isFile ? 'file' : 'directory'));
  }

  /** The folders that may hold the source, the likeliest first. */
  #rootsOf(workspace: string): string[] {
    try {
      const path = `${workspace}/tsconfig.json`;
      const text = this.#disk.read(path);
      if (!text?.trim()) return ['src'];
      const { compilerOptions, include } = parseJsonObject({ path, text }, { comments: true });
      const included = stringsOf(include).map((pattern) => pattern.replace(/[^/]*(?:\*.*|\.\w+)$/, ''));
      const roots = [...stringsOf(objectOf(compilerOptions).rootDir), 'src', ...included.slice(0, 1), '.'];
      return roots.filter((root) => !root.startsWith('..'));
    } catch (error) {
      // The config's own workspace reports the fault.
      if (error instanceof ApmError) return ['src'];
      throw error;
    }
  }
}
