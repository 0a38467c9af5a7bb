// Each scene is a made-up package in two versions, and a file that uses it and prints what it gets.
// `becomes` is the file after the edits that are made unasked. Without it, the file must stay as it is.

/** A version's files. `js` is its CommonJS entry, `esm` its ES module, `dts` its types and `notes` its changelog. */
export type Version = Record<string, string | object>;

export interface Scene {
  before: Version;
  after: Version;
  /** The ending of a source file, a script of the manifest, or the path of another file. */
  kind: 'cjs' | 'mjs' | 'ts' | 'script' | `.${string}` | `${string}.${string}`;
  /** `KIT` stands for the package's name. */
  code: string;
  becomes?: string;
  /** A part of the edit that is only offered. */
  offers?: string;
}

export const SLUG = "(text) { return text.trim().toLowerCase().replace(/[^a-z]+/g, '-'); }";
