import { type ReactNode, useEffect, useState } from 'react';
import { pageOf } from '../screens/page.ts';
import type { JobStatus, Prompt, State } from '../state/state.ts';
import { type Line, accent, joined, line, muted, span, spread, widthOf } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SPIN_MS = 160;

const PROMPTS: Record<Prompt['purpose'], string> = {
  filter: 'Filter: ',
  note: 'Note: ',
  file: 'Save the plan as: ',
  context: 'OS, CPU and conditions: ',
  addition: 'Preview adding: ',
};

/** What is being typed, the answer to the last key, the work under way, or else the screen's own status. */
export function StatusLine({ state }: { state: State }): ReactNode {
  const { screen, place, stops, current, alert } = pageOf(state);
  const { prompt, size, linear } = state.view;
  const width = size.columns - 2;
  const jobs = (screen.jobs ?? []).flatMap((name) => state.jobs[name] ?? []);
  const running = jobs.find(({ status }) => status === 'running');
  const spinner = useSpinner(running !== undefined && !linear);

  const filter = place.filter && !prompt && accent(`/${place.filter}`);
  const position = joined([filter, current && muted(`${stops.indexOf(current) + 1} of ${stops.length}`)], '  ');
  const activity = running ? jobLine(running, spinner) : screen.status?.(state);
  const usual = spread(prompt ? promptLine(prompt, width - widthOf(position) - 1) : activity, position, width);
  const rows = alert.length > 0 ? alert : [usual];
  return rows.map((row, index) => <TextLine key={index} line={line(' ', row)} width={size.columns} />);
}

function useSpinner(isSpinning: boolean): string {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = isSpinning ? setInterval(() => setTurn((last) => last + 1), SPIN_MS) : undefined;
    return () => clearInterval(timer);
  }, [isSpinning]);
  return isSpinning ? SPINNER.charAt(turn % SPINNER.length) : '';
}

function jobLine(job: JobStatus, spinner: string): Line {
  const progress = job.status === 'running' ? job.progress : null;
  const count = progress?.total !== undefined && muted(` ${progress.done ?? 0}/${progress.total}`);
  return line(spinner && accent(`${spinner} `), progress?.message ?? job.label, count);
}

/** A text too long for the line shows its end, where the typing is. */
function promptLine({ purpose, text, offered }: Prompt, width: number): Line {
  const label = accent(PROMPTS[purpose]);
  const characters = [...text].slice(-width);
  while (characters.length > 0 && widthOf(line(label, characters.join(''))) >= width) characters.shift();
  return line(label, span(characters.join(''), offered ? 'caret' : 'plain'), !offered && accent('▏'));
}
