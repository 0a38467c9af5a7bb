import type { Candidate, ListReport } from '../../candidates/list.schema.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import { table } from '../table.ts';
import { freshnessLines } from './freshness.ts';
import { paragraphs } from './layout.ts';

const USE_LABELS = {
  imported: '',
  types: 'types',
  scripts: 'used by scripts',
  config: 'used by config',
  templates: 'used by templates',
  styles: 'used by styles',
  'no-import-found': 'no import found',
};
const SOURCE_LABELS = { lock: '', unknown: '', installed: 'as installed', range: 'newest in range' };

export function listText({ project, candidates, skipped, notices, warnings, complete, freshness }: ListReport): string {
  const movable = candidates.filter(({ availability }) => availability === 'known');
  const unknown = candidates.length - movable.length;
  const total = counted(project.dependencies, 'dependency', 'dependencies');
  const summary =
    candidates.length === 0 && complete
      ? `${total}, and no newer version.`
      : `${movable.length} of ${total} can move${unknown > 0 ? `, and ${unknown} could not be looked up` : ''}.`;
  const header = ['package', 'current', 'in range', 'latest', 'majors', 'files', 'calls', 'notes'];
  const flags = [...candidates.flatMap(flagLines), ...notices.map(({ name, message }) => `${name}: ${message}`)];
  const sections = [
    [summary],
    candidates.length > 0 ? table([header, ...candidates.map(rowOf)], [4, 5, 6]) : [],
    flags.map(plainLine),
    skipped
      .filter(({ reason }) => reason !== 'workspace dependency')
      .map(({ name, reason }) => plainLine(`Skipped ${name}: ${reason}.`)),
    [...warnings.map(({ message }) => plainLine(message)), ...freshnessLines(freshness)],
  ];
  return paragraphs(sections);
}

function rowOf(candidate: Candidate): string[] {
  const { name, packageName, current, wanted, latest, majorsBehind, cause, declarations } = candidate;
  const unlessCurrent = (version: string | null): string =>
    version === null ? '?' : version === current ? '-' : version;
  const workspaces = [...new Set(declarations.map(({ workspace }) => workspace))];
  const notes = [
    cause ? `unknown: ${cause.message}` : USE_LABELS[candidate.use],
    packageName === name ? '' : `alias of ${packageName}`,
    SOURCE_LABELS[candidate.currentSource],
    ...new Set(candidate.flags.map(({ code }) => code.replaceAll('-', ' '))),
    candidate.sharesName || declarations.some(({ catalog }) => catalog) ? `in ${workspaces.join(', ')}` : '',
  ];
  const counts = [majorsBehind ?? '?', candidate.importingFiles, candidate.callSites].map(String);
  return [
    name,
    current ?? '?',
    unlessCurrent(wanted),
    unlessCurrent(latest),
    ...counts,
    notes.filter(Boolean).join('; '),
  ];
}

function flagLines({ name, flags, latest, highestForNode }: Candidate): string[] {
  return flags.map(({ code, version, message }) => {
    const fits =
      code === 'needs-newer-node' && version === latest ? `; ${highestForNode} is the highest that fits` : '';
    return `${name}: ${message}${fits}`;
  });
}
