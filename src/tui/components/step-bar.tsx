import type { ReactNode } from 'react';
import { counted } from '../../host/plain-text.ts';
import { isReview } from '../state/start.ts';
import type { State, Step } from '../state/state.ts';
import { accent, line, muted, spread, strong, widthOf } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

const STEPS: { title: string; screens: Step[] }[] = [
  { title: 'Select', screens: ['select'] },
  { title: 'Plan', screens: ['plan'] },
  { title: 'Impact', screens: ['map', 'findings'] },
  { title: 'Checklist', screens: ['checklist'] },
  { title: 'Finish', screens: ['export', 'confirm', 'apply'] },
];

export function StepBar({ state }: { state: State }): ReactNode {
  const { step, size } = state.view;
  const width = size.columns - 1;
  const steps = STEPS.map(({ title, screens }, index) =>
    screens.includes(step) ? accent(`[${index + 1} ${title}]`) : muted(` ${index + 1} ${title} `),
  );
  const shown = state.inspector.standalone
    ? accent('[Inspect]')
    : steps.slice(state.review.base !== null ? 2 : isReview(state) ? 1 : 0);
  const left = line(' ', strong('apm'), '  ', shown);
  const facts = projectFacts(state);
  const shorter = facts.map((_, dropped) => line(muted(facts.slice(0, facts.length - dropped).join(' · '))));
  const right = shorter.find((each) => widthOf(left) + widthOf(each) < width);
  return <TextLine line={spread(left, right, width)} width={width} />;
}

/** The most telling first: the last ones are dropped where the terminal is narrow. */
function projectFacts(state: State): string[] {
  const { report, root } = state.list;
  if (state.review.base !== null) return [`since ${state.review.base}`];
  if (isReview(state)) return [state.review.saved?.name ?? ''];
  if (!report) return [];
  const { name, manager, workspaces } = report.project;
  return [root !== '.' && root, name, manager, workspaces > 1 && counted(workspaces, 'workspace')].flatMap(
    (fact) => fact || [],
  );
}
