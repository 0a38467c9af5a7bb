import type { EditOffer } from '../../apply/fix/fix.schema.ts';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { diffOf } from '../../plan-file/repairs.ts';
import { placeOf } from '../state/changes.ts';
import { offersFor, takenIds } from '../state/edits.ts';
import type { State } from '../state/state.ts';
import { type Line, type Span, accent, good, muted, warning } from '../text/line.ts';
import { blocks, paragraph } from '../text/paragraph.ts';
import { diffText } from './plan-entries.ts';

const TITLES: Record<EditOffer['standing'], string> = {
  proved: 'An edit that a new check confirms',
  suggested: 'A suggestion, for you to judge',
  deprecation: 'An edit that can wait, since nothing breaks yet',
  migration: "An edit from the package's own migration",
};

/** The word in a finding's row. */
export function editMark(state: State, { id }: Finding): Span | undefined {
  const offers = offersFor(state, id);
  if (isTaken(state, id)) return good('taken ');
  if (offers.length === 0) return undefined;
  return offers.every(({ standing }) => standing === 'suggested') ? warning('idea ') : accent('edit ');
}

function isTaken(state: State, finding: string): boolean {
  const taken = takenIds(state);
  const edits = [...offersFor(state, finding), ...(state.review.plan?.repairs.edits ?? [])];
  return edits.some(({ id, findings }) => findings.includes(finding) && taken.includes(id));
}

/** The finding's edits as diffs, that of the file in view first. Empty where there is none. */
export function editText(state: State, { id, sites }: Finding, width: number): Line[] {
  const inView = sites[placeOf(state).site]?.file ?? '';
  const offers = sortedBy(offersFor(state, id), ({ files }) => Number(!files.includes(inView)));
  if (offers.length === 0) return plannedText(state, id, width);
  const key = isTaken(state, id) ? 'You have taken it, and t leaves it.' : 't takes it.';
  const said = (texts: (string | null)[]): string[] => sortedUnique(texts.flatMap((text) => text ?? []));
  return [
    ...paragraph(`${said(offers.map(({ standing }) => TITLES[standing])).join('. ')}. ${key}`, width, 'accent'),
    ...said(offers.map(({ doubt }) => doubt)).flatMap((doubt) => paragraph(doubt, width, 'plain', warning('! '))),
    ...said(offers.flatMap(({ packages }) => packages)).flatMap((name) =>
      paragraph(`It adds ${name} to the plan.`, width),
    ),
    ...diffsText(
      offers.flatMap(({ diffs }) => diffs),
      width,
    ),
    ...said(offers.flatMap(({ evidence }) => evidence)).flatMap((text) =>
      paragraph(text, width, 'plain', muted('Evidence: ')),
    ),
  ];
}

/** An edit that came with the plan is not trusted, so this shows the text that would really be written. */
function plannedText({ review: { plan } }: State, finding: string, width: number): Line[] {
  const { edits = [], files = [] } = plan?.repairs ?? {};
  const paths = edits.flatMap((edit) => (edit.findings.includes(finding) ? edit.files : []));
  const diffs = files.filter(({ path }) => paths.includes(path)).map(diffOf);
  const added = edits.flatMap((edit) => (edit.findings.includes(finding) ? (edit.packages ?? []) : []));
  if (diffs.length + added.length === 0) return [];
  const deed = added.length > 0 ? `adds ${added.join(', ')}. t leaves that out.` : 'edits this. t leaves the edit out.';
  return [...paragraph(`The plan ${deed}`, width, 'accent'), ...diffsText(diffs, width)];
}

function diffsText(diffs: { path: string; diff: string }[], width: number): Line[] {
  return blocks(...diffs.map(({ path, diff }) => [...paragraph(path, width, 'strong'), ...diffText(diff, width)]));
}

export function editSearchText({ jobs: { offers } }: State, width: number): Line[] {
  if (offers?.status === 'failed')
    return paragraph(`apm could not look for an edit: ${offers.message}`, width, 'muted');
  return offers?.status === 'running' ? paragraph('Looking for an edit…', width, 'muted') : [];
}
