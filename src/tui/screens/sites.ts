import type { Suggestion } from '../../apply/fix/fix.schema.ts';
import { suggestionLines } from '../../apply/fix/wording.ts';
import type { Finding, Site } from '../../impact/findings.schema.ts';
import { placeOf } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import { codeFrame } from '../text/code-frame.ts';
import { type Line, line, muted, warning } from '../text/line.ts';
import { paragraph, section } from '../text/paragraph.ts';
import { LEVEL_GLYPHS } from './verdict.ts';

export function siteName({ file, line: row, column }: Site): string {
  return `${file}:${row}:${column}`;
}

export function findingList(findings: readonly Finding[], width: number, suggestions: Suggestion[] = []): Line[] {
  return findings.flatMap((finding) => [
    ...paragraph(finding.summary, width, 'plain', LEVEL_GLYPHS[finding.level]),
    ...finding.sites.flatMap((site) => paragraph(siteName(site), width, 'muted', '  ')),
    ...suggestionLines(finding, suggestions).flatMap((text) => paragraph(text, width, 'plain', '  ')),
  ]);
}

/** The site that the user has stepped to, with the source around it. */
export function siteFrame(state: State, sites: readonly Site[], width: number): Line[] {
  const index = placeOf(state).site;
  const site = sites[index];
  if (!site) return [];
  const source = state.review.source?.site === site ? state.review.source : null;
  const position = sites.length > 1 ? `  (${index + 1} of ${sites.length})` : '';
  const isStale = state.review.plan?.review.changedSources.includes(site.file);
  return [
    ...paragraph(siteName(site) + position, width, 'accent'),
    ...(source?.excerpt ? codeFrame(source.excerpt, site, width) : []),
    ...(source?.problem ? paragraph(source.problem, width, 'muted') : []),
    ...(isStale ? paragraph('This file has changed since the check.', width, 'plain', warning('! ')) : []),
  ];
}

export function siteList(state: State, sites: readonly Site[]): Line[] {
  const shown = placeOf(state).site;
  const rows = sites.map((site, index) =>
    index === shown ? line('> ', siteName(site)) : line(muted(`  ${siteName(site)}`)),
  );
  return sites.length > 1 ? section('Every site', rows) : [];
}
