import type { ProjectOptions } from '../library/context.ts';
import { App } from './components/app.tsx';
import { EffectRunner, type Host } from './effects/runner.ts';
import { type Farewell, farewell } from './farewell.ts';
import { type SessionEvent, reduce } from './reducer.ts';
import type { InspectorState } from './state/inspector-state.ts';
import { type Display, newBranchReview, newInspection, newSession, resumedReview } from './state/start.ts';
import type { SavedPlan, State } from './state/state.ts';
import { openInkSurface } from './terminal/ink-surface.ts';
import { readKeys } from './terminal/keyboard.ts';
import { Terminal } from './terminal/terminal.ts';

/** Runs the session on the terminal. It gives what to leave there afterwards. */
export function runSession({ base, ...options }: ProjectOptions & { base?: string }): Promise<Farewell> {
  return runFrom(options, (display) => (base === undefined ? newSession(display) : newBranchReview(display, base)));
}

export function runReview(options: ProjectOptions, saved: SavedPlan): Promise<Farewell> {
  return runFrom(options, (display) => resumedReview(display, saved));
}

export function runInspection(options: ProjectOptions, context: InspectorState['context']): Promise<Farewell> {
  return runFrom(options, (display) => newInspection(display, context));
}

async function runFrom(options: ProjectOptions, start: (display: Display) => State): Promise<Farewell> {
  const terminal = new Terminal();
  const display = { size: terminal.size, linear: process.env.INK_SCREEN_READER === 'true' };
  const ink = openInkSurface(
    (rows) => terminal.paint(rows),
    display.linear,
    () => terminal.size.columns,
  );
  let state = start(display);
  let nextFrame: NodeJS.Immediate | undefined;
  let isOver = false;
  let end: (error?: unknown) => void;
  const ended = new Promise<void>((resolve, reject) => {
    end = (error) => {
      isOver = true;
      return error === undefined ? resolve() : reject(error);
    };
  });

  const host: Host = {
    report: dispatch,
    end: (error) => end(error),
    lendTerminal: (work) => terminal.lend(work),
    feedMenu(sequence) {
      draw();
      ink.feed(sequence);
    },
  };
  const runner = new EffectRunner(options, host);

  function draw(): void {
    clearImmediate(nextFrame);
    nextFrame = undefined;
    ink.draw(<App state={state} dispatch={dispatch} />);
  }

  /** Every key of a burst is reduced in turn, and one frame is drawn after the last. */
  function dispatch(event: SessionEvent): void {
    const next = (state = reduce(state, event));
    if (!isOver) nextFrame ??= setImmediate(draw);
    // An immediate waits behind the next slice of a job, and the answer to a key must not.
    if (event.type === 'key') queueMicrotask(() => nextFrame && !isOver && draw());
    for (const effect of next.effects) runner.run(effect, next);
  }

  function resize(): void {
    dispatch({ type: 'resize', size: terminal.size });
    draw();
    terminal.repaint();
  }

  const crash = (error: unknown): void => end(error);
  process.on('uncaughtException', crash);
  ink.crashed.catch(crash);
  process.stdout.on('resize', resize);
  process.stdin.on('end', crash).on('error', crash);
  readKeys(process.stdin, (key) => void (isOver || dispatch({ type: 'key', key })));
  try {
    terminal.take();
    const { effects } = state;
    resize();
    for (const effect of effects) runner.run(effect, state);
    await ended;
  } finally {
    clearImmediate(nextFrame);
    terminal.giveBack();
    await runner.stop();
    ink.close();
    process.off('uncaughtException', crash);
  }
  return farewell(state);
}
