import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { App } from '../../src/tui/components/app.tsx';
import { reduce } from '../../src/tui/reducer.ts';
import { newBranchReview, newSession, resumedReview } from '../../src/tui/state/start.ts';

const display = (columns, rows) => ({ size: { columns, rows }, linear: false });

/** The reducer and the components, without a terminal or the library. */
function driver(start) {
  const driven = {
    state: start,
    effects: [],
    send(...events) {
      for (const event of events) {
        driven.state = reduce(driven.state, event);
        driven.effects.push(...driven.state.effects);
      }
      return driven;
    },
    /** Keys, with a space between them. */
    press: (keys: string) =>
      driven.send(
        ...keys.split(' ').map((name) => ({ type: 'key', key: { name, text: name.length === 1 ? name : '' } })),
      ),
    /** The result of a job, and its end. */
    finish: (name, result) => driven.send(result, { type: 'job-ended', name }),
    /** The jobs of that name that keys and results have started. */
    jobs: (name) => driven.effects.flatMap(({ job }) => (job?.name === name ? [job] : [])),
    /** The selection, as name@version. */
    selected: () => [...driven.state.list.choices].map(([id, version]) => `${id.split(' ')[0]}@${version}`).sort(),
    frame() {
      const { lastFrame, cleanup, unmount } = render(<App state={driven.state} dispatch={driven.send} />);
      const frame = lastFrame();
      unmount();
      cleanup();
      return stripVTControlCharacters(frame);
    },
  };
  return driven;
}

export const driveSession = (columns = 80, rows = 24) => driver(newSession(display(columns, rows)));
export const driveBranch = (base) => driver(newBranchReview(display(130, 30), base));
export const driveReview = (plan, columns = 80, rows = 24) =>
  driver(resumedReview(display(columns, rows), { name: 'plan.json', path: 'plan.json', plan }));
