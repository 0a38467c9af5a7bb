import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { sortedBy } from '../host/collections.ts';
import { isObject, jsonOrNull, stringOf } from '../host/json.ts';
import { plainLine } from '../host/plain-text.ts';
import { labelOf } from '../managers/lock-graph.ts';
import type { Vulnerability } from './advisories.schema.ts';

export type Advisory = Omit<Vulnerability, 'version'>;

/** The gravest first. */
export const SEVERITIES = ['critical', 'high', 'moderate', 'low', 'info'] as const;

export function affects({ range }: Advisory, version: string): boolean {
  return satisfies(version, range, { includePrerelease: true, loose: true });
}

/**
 * Identifies the flaw behind an advisory. One flaw can have an advisory id for each affected range, and a move between
 * those ranges changes nothing.
 */
export function flawOf({ name, url, title, id }: Advisory): string {
  return JSON.stringify([name, url || id, title]);
}

export function gravestFirst<T extends Vulnerability>(vulnerabilities: Iterable<T>): T[] {
  return sortedBy(
    vulnerabilities,
    ({ severity }) => SEVERITIES.indexOf(severity),
    labelOf,
    ({ id }) => id,
  );
}

/** The advisories in a registry's reply. Null where it is anything else, such as an error that came with status 200. */
export function advisoriesInReply(text: string): Advisory[] | null {
  const reply = jsonOrNull(text);
  if (!isObject(reply)) return null;
  const advisories: Advisory[] = [];
  for (const [name, entries] of Object.entries(reply)) {
    if (!Array.isArray(entries)) return null;
    for (const entry of entries) {
      if (!isObject(entry) || (typeof entry.id !== 'number' && typeof entry.id !== 'string')) return null;
      const severity = stringOf(entry.severity)?.toLowerCase().replace('medium', 'moderate');
      const range = stringOf(entry.vulnerable_versions);
      // As in npm, one that gives no severity is high, and one that gives no range affects every version.
      advisories.push({
        id: entry.id,
        name,
        severity: SEVERITIES.find((known) => known === severity) ?? 'high',
        title: plainLine(stringOf(entry.title) ?? `Advisory ${entry.id}`),
        url: plainLine(stringOf(entry.url) ?? ''),
        range: range && validRange(range, { loose: true }) !== null ? range : '*',
      });
    }
  }
  return advisories;
}
