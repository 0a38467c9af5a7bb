import { sortedBy } from '../host/collections.ts';
import type { FailureCode } from '../registry/lookup.ts';
import type { Change } from './change.ts';
import type { Finding, Site } from './findings.schema.ts';

/** What every detector gives: the changes that it saw, the places that it checked, and where it could not look. */
export interface Detection {
  symptoms: Symptom[];
  checked: Checked[];
  unchecked: Unchecked[];
  skipped: Skip[];
  /** What the project names of a target, for release notes to be matched against. */
  reaches: Reach[];
}

/** One change, as it shows at some places. Those with the same target, level and cause become one finding. */
export interface Symptom extends Pick<Finding, 'level' | 'proof' | 'sites'> {
  target: string;
  change: Change;
  /**
   * What the symptom rests on.
   *
   * - `build`: an error of the project's own build.
   * - `code`: what the JavaScript of both versions does.
   * - `names`: only the names in that JavaScript.
   * - `types`: types, for a file that no build checks.
   * - `new-types`: the same, where today's version has no types for it.
   * - `notes`: release notes.
   * - `data`: a package's manifest, files, schemas or tables.
   */
  basis: 'build' | 'code' | 'names' | 'types' | 'new-types' | 'notes' | 'data';
  /** It comes from a build with another compiler or other options, in which any package's new types show too. */
  isOfWholeBuild?: true;
  declaration?: Finding['declaration'];
  note?: Finding['note'];
  /** The names of the calls that it is an argument of. */
  callees?: Site[];
}

/** A place that was checked against the new version. */
export interface Checked extends Site {
  /**
   * The target whose use was checked. It is needed where several can be used at one place, as in a script or a config.
   */
  target?: string;
  /** What is known to work there: a member's name, `()` for a call, or `*` for a whole module that was followed. */
  works?: string;
}

export interface Gap {
  reason:
    | 'any'
    | 'computed-access'
    /** It was read, and the new version's files neither accept nor refuse all of it. */
    | 'unconfirmed'
    /** What a package gives back is used, and neither its types nor its code show what form that has. */
    | 'unknown-result'
    | 'error-in-both'
    | 'step-limit'
    | 'internal-error'
    | 'unread-file'
    | 'parse-error'
    | 'malformed-config'
    | 'memory'
    | 'analysis-failed'
    | `unread-${'script' | 'config' | 'template' | 'style'}`
    | FailureCode;
  message: string;
  /** It is unconfirmed, but the new version still knows the command, or the config and each of its keys. */
  isFamiliar?: boolean;
  /** It works with today's code, and only the new code could not be followed. */
  worksToday?: boolean;
}

export const UNTYPED: Gap = {
  reason: 'any',
  message: "No types describe it, and its value can't be followed into the package.",
};

/** A place that a detector reached and could not judge. */
export interface Unchecked extends Site, Gap {
  target: string;
}

/** A whole package, file or workspace that could not be analysed. */
export interface Skip extends Gap {
  kind: 'package' | 'file' | 'workspace';
  name: string;
  /** The targets whose verdict depends on it. */
  targets: string[];
}

/** A member or an option that the source uses on something from a target, however it got there. */
export interface Reach extends Site {
  target: string;
  name: string;
  /** The names that its owner goes by. */
  owners: string[];
  /** Where it is called, with how many arguments. */
  argumentCount?: number;
  /** The strings that it was seen to be called with. */
  literals?: string[];
  /** Those of them that today's code tests for, and that the new code has nowhere. */
  lostLiterals?: string[];
}

export function joined(detections: Partial<Detection>[]): Detection {
  return {
    symptoms: detections.flatMap(({ symptoms = [] }) => symptoms),
    checked: detections.flatMap(({ checked = [] }) => checked),
    unchecked: detections.flatMap(({ unchecked = [] }) => unchecked),
    skipped: detections.flatMap(({ skipped = [] }) => skipped),
    reaches: detections.flatMap(({ reaches = [] }) => reaches),
  };
}

export function failsBuild({ level, basis }: Symptom): boolean {
  return level === 'breaking' && basis === 'build';
}

/** Whether it holds something that keeps an upgrade from being clear. */
export function hasFault({ symptoms = [], unchecked = [], skipped = [] }: Partial<Detection>): boolean {
  return (
    unchecked.length + skipped.length > 0 || symptoms.some(({ level, sites }) => level !== 'deprecated' && sites[0])
  );
}

/** The text of a `@deprecated` tag, as a finding quotes it. */
export function tagNote(text: string | undefined): Finding['note'] {
  return text ? { evidenceRef: null, version: null, text } : null;
}

export function lineOf({ file, line }: Pick<Site, 'file' | 'line'>): string {
  return `${file}:${line}`;
}

/** Each line once, as `file:line`. */
export function distinctLines(sites: Pick<Site, 'file' | 'line'>[]): string[] {
  return [...new Set(sites.map(lineOf))];
}

export function placeOf(site: Pick<Site, 'file' | 'line' | 'column'>): string {
  return `${lineOf(site)}:${site.column}`;
}

export function bySite<T extends Pick<Site, 'file' | 'line' | 'column'>>(items: Iterable<T>): T[] {
  return sortedBy(
    items,
    ({ file }) => file,
    ({ line }) => line,
    ({ column }) => column,
  );
}

/** A key for each line of a symptom, which only symptoms of the same target share. */
export function targetLinesOf({ target, sites }: Symptom): string[] {
  return sites.map((site) => `${target} ${lineOf(site)}`);
}
