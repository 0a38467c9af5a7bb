import Range from 'semver/classes/range.js';
import SemVer from 'semver/classes/semver.js';
import compare from 'semver/functions/compare.js';
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import { plainLine } from '../../host/plain-text.ts';

/** A package at the version that it has now. */
export interface HeldPackage {
  /** The key in the manifest, for an alias too. */
  name: string;
  packageName: string;
  from: string;
  /** Empty for a transitive package. */
  declarations: { workspace: string; field: string }[];
}

/** A decision to keep one package where it is, or within some versions. */
export interface Hold {
  /** The versions that it may take. Null where it stays as it is. */
  range: string | null;
  reason: string | null;
  /** The file that has it, relative to the project. */
  source: string;
  /** Its last day. */
  until: string | null;
  allows(version: string): boolean;
}

/** Finds the holds that one file puts on a package. */
export type HoldFinder = (subject: HeldPackage) => Hold[];

type Origin = Pick<Hold, 'source'> & Partial<Pick<Hold, 'reason' | 'until'>>;

export const UPDATE_TYPES = ['major', 'minor', 'patch'] as const;
export type UpdateType = (typeof UPDATE_TYPES)[number];

export function inRange(version: string, range: string): boolean {
  return satisfies(version, range, { loose: true, includePrerelease: true });
}

export function holdWithin(range: string | null, { source, reason = null, until = null }: Origin): Hold {
  return { range, reason, source, until, allows: (version) => range !== null && inRange(version, range) };
}

/** A hold for the tools that list the refused versions instead of the allowed ones. */
export function holdOutside(refused: string[], from: string, origin: Origin): Hold {
  const allows = (version: string): boolean => !refused.some((range) => inRange(version, range));
  return { ...holdWithin(gapsAbove(refused, from), origin), allows };
}

/** The versions that one kind of update leads to. These tools go by the position of the number, below 1.0.0 too. */
export function rangeOfUpdate(type: UpdateType, from: string): string {
  const { major, minor } = new SemVer(from);
  if (type === 'major') return `>=${major + 1}`;
  return type === 'minor' ? `>=${major}.${minor + 1} <${major + 1}` : `>${from} <${major}.${minor + 1}`;
}

/** Such as `held within <5 by apm.config.json (we ship CommonJS)`. */
export function describeHold({ range, reason, source, until }: Omit<Hold, 'allows'>): string {
  const terms = `${range === null ? '' : ` within ${range}`}${until === null ? '' : ` until ${until}`}`;
  return plainLine(`held${terms} by ${source}${reason === null ? '' : ` (${reason})`}`);
}

/** The range of the versions above `from` that are not refused, or null if there are none. */
function gapsAbove(refused: string[], from: string): string | null {
  const spans = refused
    .flatMap((range) => new Range(range, { loose: true }).set)
    .flatMap((comparators) => {
      const lowest = minVersion(comparators.join(' '));
      const bounds = comparators.filter(({ value }) => value !== '');
      const [start, end] = ['<', '>'].map((other) => bounds.find(({ operator }) => !operator.startsWith(other)));
      return lowest ? [{ lowest, start, end }] : [];
    })
    .sort((a, b) => a.lowest.compare(b.lowest));
  const written = ({ version }: SemVer): string => version.replace(/-0$/, '');
  const gaps: string[] = [];
  let [reached, opening] = [from, ''];
  for (const { start, end } of spans) {
    const gap = start && `${opening}${start.operator === '>' ? '<=' : '<'}${written(start.semver)}`;
    if (gap && minVersion(`>${from} ${gap}`)) gaps.push(gap);
    if (!end) return gaps.join(' || ') || null;
    const order = compare(written(end.semver), reached);
    if (order > 0 || (order === 0 && end.operator !== '<')) {
      reached = written(end.semver);
      opening = `${end.operator === '<' ? '>=' : '>'}${reached} `;
    }
  }
  return [...gaps, opening.trim() || '*'].join(' || ');
}
