import { counted, workspaceInWords } from '../../host/plain-text.ts';
import type { RiskArea } from './impact-map.schema.ts';
import type { MapInputs } from './map-inputs.ts';
import type { Spread } from './spread.ts';
import { someOf } from './wording.ts';

/** What the check and the project's tests leave open. */
export function sourceRisks({ findings, coverage }: MapInputs, { untested, gaps }: Spread): RiskArea[] {
  const { unchecked, skipped, missingNotes } = coverage;
  const leads = findings.filter(({ level }) => level === 'possible').flatMap(({ sites }) => sites);
  const filesOf = (sites: { file: string }[]): string => someOf(sites.map(({ file }) => file));
  const risks: (RiskArea | false)[] = [
    untested.length > 0 && {
      code: 'untested-break',
      severity: 'high',
      description: `No test imports ${counted(untested.length, 'broken file')}, directly or indirectly: ${someOf(untested)}.`,
      mitigation: 'Add a test that reaches this code before you change it, or try it by hand afterwards.',
    },
    skipped.length > 0 && {
      code: 'not-analysed',
      severity: 'high',
      description: `Could not be analysed: ${someOf(skipped.map(({ name }) => workspaceInWords(name)))}.`,
      mitigation: 'Remove the causes that the coverage lists, and check again.',
    },
    unchecked.length > 0 && {
      code: 'unchecked-uses',
      severity: 'medium',
      description: `${counted(unchecked.length, 'use')} could not be checked, in ${filesOf(unchecked)}.`,
      mitigation: 'Read each one against the release notes.',
    },
    leads.length > 0 && {
      code: 'possible-breaks',
      severity: 'medium',
      description: `${counted(leads.length, 'use')} may break, in ${filesOf(leads)}.`,
      mitigation: 'Review the possible findings: nothing proves or clears them.',
    },
    gaps.length > 0 && {
      code: 'incomplete-graph',
      severity: 'medium',
      description: `The breaks may reach further than the map shows. ${gaps[0]}${gaps.length > 1 ? ` There are ${gaps.length} such causes.` : ''}`,
      mitigation: 'Search for other importers of the broken files.',
    },
    missingNotes.length > 0 && {
      code: 'missing-notes',
      severity: 'low',
      description: `No notes were found for some releases of ${someOf(missingNotes.map((gap) => gap.package))}.`,
      mitigation: "Look for the maintainers' migration guide, and pass it with --notes.",
    },
  ];
  return risks.filter((risk) => risk !== false);
}
