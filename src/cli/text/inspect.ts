import { groupBy, sortedBy } from '../../host/collections.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import type { InspectReport, Preparation, WhyReport } from '../../inspect/report.schema.ts';
import {
  QUALITY_LEGEND,
  contextInWords,
  downloadsInWords,
  measureInWords,
  otherContextInWords,
} from '../../inspect/wording.ts';
import { table } from '../table.ts';
import { paragraphs, titled, workspaceTitle } from './layout.ts';

const OTHER_CONTEXTS_SHOWN = 8;

export function inspectText(report: InspectReport): string {
  const { totals, lanes, otherContexts, diagnostics } = report;
  const laneRows = lanes.map(({ lane, instances, bytes, reached }) => [
    lane,
    String(instances),
    measureInWords(bytes),
    measureInWords(reached),
  ]);
  const largest = sortedBy(otherContexts, ({ bytes }) => -(bytes.value ?? 0)).slice(0, OTHER_CONTEXTS_SHOWN);
  const others = largest.map((each) => [
    otherContextInWords(each),
    counted(each.packages.length, 'package'),
    measureInWords(each.bytes),
  ]);
  const more = otherContexts.length - largest.length;
  return paragraphs([
    [
      plainLine(`${counted(totals.instances, 'package instance')} for ${contextInWords(report.context)}`),
      `${measureInWords(totals.bytes)} on disk, of which ${measureInWords(totals.repeated)} in repeated copies; ${measureInWords(totals.reached)} reached by imports`,
    ],
    table([['lane', 'instances', 'on disk', 'reached'], ...laneRows], [1, 2, 3]),
    ...[...groupBy(report.dependencies, ({ workspace }) => workspace)].map(([workspace, own]) =>
      titled(workspaceTitle(workspace), dependencyLines(own)),
    ),
    [`${QUALITY_LEGEND}. Marginal is what removing one dependency would free, so marginals do not add up.`],
    titled('Each other context could add', [
      ...table(others, [1, 2]),
      ...(more > 0 ? [`and ${more} more, in --json`] : []),
    ]),
    [...diagnostics.map(({ message }) => `! ${plainLine(message)}`), ...preparationLines(report.preparation)],
  ]);
}

export function preparationLines(preparation: Preparation): string[] {
  const { downloads, unobtainable } = preparation;
  return [
    ...(downloads.length > 0
      ? [`! Content is missing. --prepare downloads ${downloadsInWords(preparation)} into apm's cache.`]
      : []),
    ...(unobtainable.length > 0 ? [plainLine(`! Only an install can supply ${unobtainable.join(', ')}.`)] : []),
  ];
}

function dependencyLines(dependencies: InspectReport['dependencies']): string[] {
  const columns = ['direct', 'inclusive', 'shared', 'marginal', 'reached'] as const;
  const rows = sortedBy(dependencies, ({ bytes }) => -(bytes.inclusive.value ?? -1)).map(({ name, lane, bytes }) => [
    name,
    lane,
    ...columns.map((column) => measureInWords(bytes[column])),
  ]);
  return table([['package', 'lane', ...columns], ...rows], [2, 3, 4, 5, 6]);
}

export function whyText({ chains, truncated }: WhyReport): string {
  return paragraphs([
    ...[...groupBy(chains, (chain) => chain.at(-1) ?? '')].map(([label, own]) =>
      titled(
        plainLine(`${label}: ${counted(own.length, 'chain')}`),
        own.map((chain) => plainLine(chain.join(' → '))),
      ),
    ),
    truncated ? ['There are more chains than these. --limit raises the number shown.'] : [],
  ]);
}
