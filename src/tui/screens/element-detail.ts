import { counted } from '../../host/plain-text.ts';
import type { Element, ExplainedImport, ResultOf, Source } from '../../inspect/protocol.schema.ts';
import { downloadsInWords, measureInWords } from '../../inspect/wording.ts';
import { type ElementDetails, isMeasured } from '../state/inspector-state.ts';
import type { State } from '../state/state.ts';
import { type Line, clipped, joined, line, muted, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { LANE_MEANINGS, figureTable, laneWord, workspaceLabel } from './cost-cells.ts';
import { failureText } from './job-text.ts';

const FIGURES = ['direct', 'inclusive', 'shared', 'marginal', 'unique', 'repeated', 'reached'] as const;
const FILE_FIGURES = ['direct', 'reached'] as const;

export function elementDetail({ inspector, jobs }: State, element: Element, width: number): Line[] {
  const { kind, label, lane } = element;
  const details = inspector.details?.id === element.id ? inspector.details : null;
  const hasSource = kind === 'file' || kind === 'export';
  const why = details?.explanation ? explanationText(details.explanation, hasSource, width) : [];
  const source = details?.source ? sourceText(details.source, width) : [];
  const costs = details && isMeasured(inspector.report) ? costsText(details, hasSource, width) : [];
  return blocks(
    [joined([strong(workspaceLabel(label)), muted(kind), laneWord(lane)]), ...costs],
    jobs.details?.status === 'failed' && failureText(jobs.details, width),
    lane !== null && !hasSource && paragraph(`${lane}: ${LANE_MEANINGS[lane]}`, width, 'muted'),
    why,
    source,
  );
}

function costsText({ costs }: ElementDetails, hasSource: boolean, width: number): Line[] {
  const { bytes, tokens } = costs;
  if (!bytes) return [];
  if (bytes.aggregate !== null) return paragraph('Aggregate only: its cost is that of its file.', width, 'muted');
  const units = Object.values(costs);
  const rows = (hasSource ? FILE_FIGURES : FIGURES).map((figure): [string, ...string[]] => [
    figure,
    ...units.map((each) => measureInWords(each.costs[figure], each.unit)),
  ]);
  const { tokenizer } = tokens ?? {};
  return [
    ...figureTable(
      units.map(({ unit }) => unit),
      rows,
      width,
    ),
    ...(tokenizer
      ? paragraph(`Tokens by ${tokenizer.name} ${tokenizer.version}, ${tokenizer.encoding}`, width, 'muted')
      : []),
    ...(bytes.preparation.downloads.length > 0
      ? paragraph(`Needs ${downloadsInWords(bytes.preparation)}.`, width, 'plain', warning('! '))
      : []),
  ];
}

function explanationText(explanation: ResultOf<'explain'>, hasSource: boolean, width: number): Line[] {
  const { chains, dependencies, imports, importPath, truncated } = explanation;
  const sites = (lines: ExplainedImport[]): Line[] => lines.flatMap((each) => importText(each, width));
  const routes = chains.map((chain) => chain.map(workspaceLabel).join(' → '));
  return blocks(
    !hasSource &&
      section(`Included by ${counted(chains.length, 'chain')}${truncated ? ' or more' : ''}`, bullets(routes, width)),
    section('Imported at', sites(imports)),
    importPath.length > 1 && section('From your source', sites(importPath)),
    !hasSource && dependencies.length > 0 && section('Depends on', paragraph(dependencies.join(', '), width)),
  );
}

function importText({ owner, file, line: number, text, loading, condition }: ExplainedImport, width: number): Line[] {
  const place = `${/.@/.test(owner) ? `${owner}/` : ''}${file}:${number}`;
  const remark = condition === null ? loading !== 'static' && loading : `under ${condition}`;
  return [...paragraph(remark ? `${place} (${remark})` : place, width), clipped(line(muted('┃ '), text), width)];
}

function sourceText({ path, line: first, lines, totalLines }: Source, width: number): Line[] {
  if (lines === null) return paragraph('It is not a text file.', width, 'muted');
  const last = first + lines.length - 1;
  const numbered = lines.map((text, index) =>
    line(
      muted(`${String(first + index).padStart(String(last).length)} │ `),
      text.slice(0, width).replaceAll('\t', '  '),
    ),
  );
  return section(
    lines.length === totalLines ? 'Source' : `${path}, lines ${first} to ${last} of ${totalLines}`,
    numbered,
  );
}
