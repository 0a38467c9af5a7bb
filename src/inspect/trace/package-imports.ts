import { RecordCache } from '../../host/cache.ts';
import type { TextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { buildIdentity } from '../../host/own-version.ts';
import { analyseFiles } from '../../usage/analyse-files.ts';
import type { TraceGap } from '../snapshot/snapshot.schema.ts';
import { type ImportLine, importLinesOf } from './import-lines.ts';
import type { PackageModules } from './package-modules.ts';

export interface PackageFile {
  content: string;
  modules: PackageModules;
  path: string;
}

export interface FileImports {
  lines: ImportLine[];
  gap: TraceGap['cause'] | null;
}

const cache = new RecordCache<[path: string, FileImports][]>('package-imports-1');

/** A file without any of these loads nothing, and is not parsed. */
const MAY_LOAD = /require\b|\bimport\b|\bfrom\s*['"]/i;
const UNPARSED: FileImports = { lines: [], gap: 'unparsed' };

/** The imports in packages' files. What was parsed is kept by the digest of the package's content. */
export class PackageImports {
  readonly #version = buildIdentity();
  readonly #known = new Map<string, Map<string, FileImports>>();
  readonly #changed = new Set<string>();

  /** For a file that `read` was given. */
  of({ content, path }: PackageFile): FileImports {
    return this.#known.get(content)?.get(path) ?? UNPARSED;
  }

  async read(files: PackageFile[], { signal }: Task): Promise<void> {
    for (const { content } of files) {
      if (!this.#known.has(content)) this.#known.set(content, new Map(await cache.get(`${this.#version} ${content}`)));
    }
    const texts = new Map<string, PackageFile & TextFile>();
    await forEachInSlices(files, { signal }, (file) => {
      const { content, modules, path } = file;
      if (this.#known.get(content)?.has(path) || (modules.files.get(path)?.[1] ?? 0) > LIMITS.sourceBytes) return;
      const text = modules.textOf(path);
      if (text !== null && MAY_LOAD.test(text)) texts.set(`${content}/${path}`, { ...file, text });
      else if (text !== null) this.#note(file, { lines: [], gap: null });
    });

    const sources = [...texts].map(([path, { text }]) => ({ path, text }));
    await forEachInSlices(await analyseFiles(sources, { signal }), { signal }, ([key, found]) => {
      const file = texts.get(key);
      if (!file) return;
      const loaded = found.references.filter(({ loading }) => loading !== 'types');
      const gap = found.failure !== null ? 'unparsed' : found.computed.length > 0 ? 'computed' : null;
      this.#note(file, { lines: importLinesOf(file, loaded), gap });
    });
  }

  async keep(): Promise<void> {
    for (const content of this.#changed)
      await cache.set(`${this.#version} ${content}`, [...(this.#known.get(content) ?? [])]);
  }

  #note({ content, path }: PackageFile, imports: FileImports): void {
    this.#known.get(content)?.set(path, imports);
    this.#changed.add(content);
  }
}
