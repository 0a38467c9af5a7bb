import { type ReactNode, useEffect, useState } from 'react';
import { pageOf } from '../screens/page.ts';
import type { Job, JobStatus, Prompt, State } from '../state/state.ts';
import { type Line, accent, joined, line, muted, span, spread, widthOf } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SPIN_MS = 160;
const SHORT_WAIT_S = 3;

const PROMPTS: Record<Prompt['purpose'], string> = {
  filter: 'Filter: ',
  note: 'Note: ',
  hold: 'Why hold it? ',
  scripts: 'Scripts to run, such as build test: ',
  file: 'Save the plan as: ',
  context: 'OS, CPU and conditions: ',
  addition: 'Preview adding: ',
};

/** What is being typed, the answer to the last key, the work under way, or else the screen's own status. */
export function StatusLine({ state }: { state: State }): ReactNode {
  const { screen, place, stops, current, alert, running } = pageOf(state);
  const { prompt, size, linear } = state.view;
  const width = size.columns - 2;
  const waited = useWait(linear ? undefined : running?.job);

  const filter = place.filter && !prompt && accent(`/${place.filter}`);
  const position = joined([filter, current && muted(`${stops.indexOf(current) + 1} of ${stops.length}`)], '  ');
  const isAside = running?.job.name === screen.aside;
  const activity = joined([
    running && jobLine(running, waited, !screen.jobs?.includes(running.job.name)),
    (!running || isAside) && screen.status?.(state),
  ]);
  const usual = spread(prompt ? promptLine(prompt, width - widthOf(position) - 1) : activity, position, width);
  const rows = alert.length > 0 && !running ? alert : [...alert, usual];
  return rows.map((row, index) => <TextLine key={index} line={line(' ', row)} width={size.columns} />);
}

/** For how many milliseconds the job has been in view. It has the line drawn again as they pass. */
function useWait(job: Job | undefined): number | undefined {
  const [wait, setWait] = useState({ job, ms: 0 });
  useEffect(() => {
    const start = performance.now();
    const timer = job && setInterval(() => setWait({ job, ms: performance.now() - start }), SPIN_MS);
    return () => clearInterval(timer);
  }, [job]);
  return job && (wait.job === job ? wait.ms : 0);
}

/** What is being done, how far it is, and how long it has taken. Work that nobody asked for also says what it is for. */
function jobLine(job: JobStatus, waited: number | undefined, isUnasked: boolean): Line {
  const progress = job.status === 'running' ? job.progress : null;
  const seconds = Math.floor((waited ?? 0) / 1000);
  return line(
    waited !== undefined && accent(`${SPINNER.charAt(Math.floor(waited / SPIN_MS) % SPINNER.length)} `),
    joined([(isUnasked || !progress) && job.label, progress?.message]),
    progress?.total !== undefined && progress.total > 1 && muted(` ${progress.done ?? 0}/${progress.total}`),
    seconds >= SHORT_WAIT_S && muted(` (${seconds} s)`),
  );
}

/** A text too long for the line shows its end, where the typing is. */
function promptLine({ purpose, text, offered }: Prompt, width: number): Line {
  const label = accent(PROMPTS[purpose]);
  const characters = [...text].slice(-width);
  while (characters.length > 0 && widthOf(line(label, characters.join(''))) >= width) characters.shift();
  return line(label, span(characters.join(''), offered ? 'caret' : 'plain'), !offered && accent('▏'));
}
