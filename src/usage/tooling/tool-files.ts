import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { ApmError, codeOf } from '../../host/errors.ts';
import { readTextFile } from '../../host/files.ts';
import { jsonOrNull, objectOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { withoutBom } from '../../host/text-form.ts';
import { DEPENDENCY_FIELDS } from '../../managers/manifest.ts';

import type { UsageWarning } from '../usage-index.ts';

/** The project's files as the readers of scripts, configs, styles and markup see them. */
export class ToolFiles {
  readonly all: ReadonlySet<string>;
  readonly warnings = new Map<string, UsageWarning>();
  readonly #directory: string;
  readonly #overlay: ReadonlyMap<string, string | null> | undefined;
  readonly #declared = new Map<string, Set<string>>();

  constructor(directory: string, files: string[], overlay?: ReadonlyMap<string, string | null>) {
    this.all = new Set(files.filter((file) => overlay?.get(file) !== null));
    this.#directory = directory;
    this.#overlay = overlay;
  }

  /** With LF and no byte-order mark, which moves no line or column. Null, and unless `isOptional` a warning, where it can't be read. */
  read(file: string, isOptional: boolean = false): string | null {
    if (!this.all.has(file)) return null;
    try {
      return withPlainLines(
        this.#overlay?.get(file) ?? readTextFile(this.#directory, file, LIMITS.sourceBytes)?.text ?? '',
      );
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      if (codeOf(error.cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA') return this.#readInOtherEncoding(file);
      if (!isOptional) this.warnings.set(file, { code: error.code, message: error.message, file });
      return null;
    }
  }

  /** True below a package that is no workspace, such as an example, and that asks for its own copy. */
  hasOwnCopy(file: string, workspace: string, name: string): boolean {
    for (let folder = posix.dirname(file); folder !== workspace && folder !== '.'; folder = posix.dirname(folder))
      if (this.#declaredIn(`${folder}/package.json`).has(name)) return true;
    return false;
  }

  #declaredIn(manifest: string): Set<string> {
    return remembered(this.#declared, manifest, () => {
      const data = objectOf(jsonOrNull(this.read(manifest, true) ?? ''));
      const fields = DEPENDENCY_FIELDS.filter((field) => field !== 'peerDependencies');
      return new Set(fields.flatMap((field) => Object.keys(objectOf(data[field]))));
    });
  }

  /** Pages and shell scripts may be in any encoding, and the names of packages are ASCII in them all. */
  #readInOtherEncoding(file: string): string {
    const bytes = readFileSync(resolve(this.#directory, file));
    const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
    return withPlainLines(bytes.toString(isWide ? 'utf16le' : 'latin1'));
  }
}

function withPlainLines(text: string): string {
  return withoutBom(text).replace(/\r\n?/g, '\n');
}
