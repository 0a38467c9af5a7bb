import { oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import { QUALITY_LEGEND, contextInWords, measureInWords } from '../../inspect/wording.ts';
import { isMeasured } from '../state/inspector-state.ts';
import type { State } from '../state/state.ts';
import { type TreeRow, treeRows } from '../state/tree-rows.ts';
import { type Line, type Span, accent, cell, joined, line, muted, span, strong, warning } from '../text/line.ts';
import { SIZE_WIDTH, laneWord, workspaceLabel } from './cost-cells.ts';
import { elementDetail } from './element-detail.ts';
import { jobText, message } from './job-text.ts';
import type { Entry, Screen } from './screen.ts';

const LANE_WIDTH = 12;
/** Narrower than this, the marginal column gives way to the names. */
const MARGINAL_FROM = 72;
const DEEPEST_INDENT = 16;

export const treeScreen: Screen = {
  favours: 'list',
  readsAlone: true,
  jobs: ['weigh', 'prepare', 'reopen', 'capture', 'branch'],
  summary,
  header: ({ inspector: { isFlat, bySize } }, width) =>
    columns(
      line(muted(`  ${isFlat ? 'every package' : 'tree'}, by ${bySize ? 'size' : 'name'}`)),
      ['lane', 'inclusive', 'marginal'].map(muted),
      width,
    ),
  entries: ({ inspector }) => entriesOf(treeRows(inspector)),
  text({ jobs }, width) {
    const job = jobs.capture ?? jobs.reopen ?? jobs.branch;
    return job
      ? jobText(job, 'The tree comes first, then the sizes and the lanes.', width)
      : message('There are no packages here.', 'f goes back to the tree.', width);
  },
  status({ inspector: { report } }) {
    const downloads = isMeasured(report) ? (report?.preparation.downloads.length ?? 0) : 0;
    if (downloads > 0) return line(warning('! '), `${counted(downloads, 'package')} without content. p prepares them.`);
    return line(muted(`${QUALITY_LEGEND}. Marginals do not add up.`));
  },
};

function summary({ inspector: { report, isWhatIf, diff } }: State): Line {
  if (!report) return line(muted('Costs'));
  const { totals, context, diagnostics } = report;
  return joined([
    isWhatIf && accent(`As if: ${diff?.title}`),
    line(strong(String(totals.instances)), totals.instances === 1 ? ' instance' : ' instances'),
    isMeasured(report) && (totals.bytes.value === null ? 'size unknown' : `${measureInWords(totals.bytes)} on disk`),
    diagnostics.length > 0 && warning(`${counted(diagnostics.length, 'warning')} (w)`),
    muted(contextInWords(context)),
  ]);
}

const entriesOf = oncePer((rows: TreeRow[]) =>
  rows.map((row): Entry => ({
    id: row.id,
    words: row.element.label,
    label: (width, state) => treeLine(row, isMeasured(state.inspector.report), width),
    detail: (width, state) => elementDetail(state, row.element, width),
  })),
);

function treeLine({ element, depth, isOpen }: TreeRow, hasSizes: boolean, width: number): Line {
  const { kind, label, lane, bytes, hasChildren } = element;
  const name = kind === 'workspace' ? strong(workspaceLabel(label)) : span(label, kind === 'file' ? 'muted' : 'plain');
  const lead = `${' '.repeat(Math.min(depth * 2, DEEPEST_INDENT))}${hasChildren ? (isOpen ? '▾' : '▸') : ' '} `;
  const sizes = kind === 'export' ? [] : kind === 'file' ? [bytes.inclusive] : [bytes.inclusive, bytes.marginal];
  const figures = sizes.map((size) => (hasSizes ? span(measureInWords(size)) : muted('·')));
  return columns(line(muted(lead), name), [laneWord(lane), ...figures], width);
}

function columns(name: Line, [lane, inclusive, marginal]: Span[], width: number): Line {
  const sizes = width >= MARGINAL_FROM ? [inclusive, marginal] : [inclusive];
  const rest = width - LANE_WIDTH - sizes.length * SIZE_WIDTH;
  return line(
    cell(name, rest - 1),
    ' ',
    cell(lane, LANE_WIDTH),
    ...sizes.map((size) => cell(size, SIZE_WIDTH, 'right')),
  );
}
