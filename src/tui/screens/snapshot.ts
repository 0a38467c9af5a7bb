import { counted } from '../../host/plain-text.ts';
import type { InspectReport } from '../../inspect/report.schema.ts';
import { contextInWords, downloadsInWords, measureInWords, otherContextInWords } from '../../inspect/wording.ts';
import { type Line, line, muted, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { figureTable, laneWord } from './cost-cells.ts';
import { jobText } from './job-text.ts';
import type { Screen } from './screen.ts';

export const snapshotScreen: Screen = {
  favours: 'detail',
  summary: ({ inspector: { report } }) =>
    line(strong('The snapshot'), report && muted(` · ${contextInWords(report.context)}`)),
  text: ({ inspector: { report } }, width) => (report ? snapshotText(report, width) : []),
};

function snapshotText(report: InspectReport, width: number): Line[] {
  const { lanes, totals, otherContexts, stages, diagnostics, snapshotId } = report;
  const others = otherContexts.map(
    (each) =>
      `${otherContextInWords(each)}: ${counted(each.packages.length, 'package')}, ${measureInWords(each.bytes)}`,
  );
  return blocks(
    diagnostics.flatMap(({ message }) => paragraph(message, width, 'plain', warning('! '))),
    figureTable(
      ['instances', 'on disk', 'reached'],
      lanes.map(({ lane, instances, bytes, reached }) => [
        laneWord(lane),
        String(instances),
        measureInWords(bytes),
        measureInWords(reached),
      ]),
      width,
    ),
    paragraph(totalsInWords(totals), width),
    section('Stages', [
      ...stages.flatMap(({ name, message }) => paragraph(message, width, 'plain', muted(name.padEnd(9)))),
      ...paragraph(snapshotId, width, 'muted'),
    ]),
    section('Each other context could add', bullets(others, width)),
  );
}

function totalsInWords({ bytes, unique, repeated }: InspectReport['totals']): string {
  if (bytes.value === null) return 'The size on disk is unknown while a package has no content.';
  return `${measureInWords(bytes)} on disk: ${measureInWords(unique)} unique, and ${measureInWords(repeated)} in repeated copies.`;
}

export const downloadsScreen: Screen = {
  favours: 'detail',
  jobs: ['prepare'],
  summary: ({ inspector: { downloads } }) => line(strong('Prepare'), downloads && ` · ${downloadsInWords(downloads)}`),
  text({ inspector: { downloads }, jobs }, width) {
    if (!downloads) return jobs.prepare ? jobText(jobs.prepare, 'No package is downloaded yet.', width) : [];
    const sized = downloads.downloads.map(
      ({ name, version, unpackedSize: value }) =>
        `${name}@${version}  ${measureInWords({ value, quality: 'estimated' })}`,
    );
    return blocks(
      paragraph("enter downloads these into apm's cache. Nothing is installed, and none of their code runs.", width),
      bullets(sized, width),
      section('Only an install can supply', bullets(downloads.unobtainable, width)),
    );
  },
};
