import { oncePer } from '../../host/collections.ts';
import type { Site } from '../../impact/findings.schema.ts';
import { placeOf, screenName } from '../state/changes.ts';
import type { JobStatus, Place, ScreenName, State } from '../state/state.ts';
import { BLANK, type Line } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';
import { alertOf } from './alert.ts';
import { applyScreen } from './apply.ts';
import { checklistScreen } from './checklist.ts';
import { confirmScreen } from './confirm.ts';
import { diffScreen } from './diff.ts';
import { exportScreen } from './export.ts';
import { findingsScreen } from './findings.ts';
import { helpScreen } from './help.ts';
import { mapScreen } from './impact-map.ts';
import { type Layout, layoutOf } from './layout.ts';
import { rootsScreen, transitiveScreen, versionsScreen } from './menus.ts';
import { noticesScreen } from './notices.ts';
import { planScreen } from './plan.ts';
import type { Entry, Screen } from './screen.ts';
import { selectScreen } from './select.ts';
import { downloadsScreen, snapshotScreen } from './snapshot.ts';
import { treeScreen } from './tree.ts';

const SCREENS: Record<ScreenName, Screen> = {
  select: selectScreen,
  plan: planScreen,
  map: mapScreen,
  findings: findingsScreen,
  checklist: checklistScreen,
  export: exportScreen,
  confirm: confirmScreen,
  apply: applyScreen,
  help: helpScreen,
  versions: versionsScreen,
  transitive: transitiveScreen,
  roots: rootsScreen,
  notices: noticesScreen,
  tree: treeScreen,
  snapshot: snapshotScreen,
  downloads: downloadsScreen,
  diff: diffScreen,
};

/** The topmost screen, with its filter, cursor and size applied. The keys and the components both read it. */
export interface Page {
  state: State;
  screen: Screen;
  place: Place;
  layout: Layout;
  /** A message that takes the place of the status line, or stands over it while work is running. */
  alert: Line[];
  /** The work whose progress the status line shows. */
  running: JobStatus | undefined;
  entries: Entry[];
  /** The entries that the cursor can rest on. */
  stops: Entry[];
  current: Entry | undefined;
  site: Site | undefined;
  detail(): Line[];
}

export const pageOf = oncePer(buildPage);

function buildPage(state: State): Page {
  const screen = SCREENS[screenName(state)];
  const place = placeOf(state);
  const all = screen.entries?.(state) ?? [];
  const entries = matching(all, place.filter, state);
  const stops = entries.filter(({ isHeading }) => !isHeading);
  const isExactMatch = ({ words }: Entry): boolean => place.filter !== '' && words.split(' ').includes(place.filter);
  const current =
    stops.find(({ id }) => id === (place.cursor ?? screen.startsAt)) ?? stops.find(isExactMatch) ?? stops[0];
  const listRows = entries.length && all.length + (screen.header ? 1 : 0);
  // A screen without entries shows a failure in their place.
  const jobs = current ? (screen.jobs ?? []).flatMap((name) => state.jobs[name] ?? []) : [];
  const alert = alertOf(state.view, jobs, screen.question?.(state));
  const running = [...(screen.jobs ?? []), ...(screen.aside ? [screen.aside] : [])]
    .map((name) => state.jobs[name])
    .find((job) => job?.status === 'running');
  const statusRows = running ? alert.length + 1 : Math.max(1, alert.length);
  const layout = layoutOf(state.view, screen, listRows, place.reading, statusRows);

  const width = layout.detail.columns;
  const withoutEntries = (): Line[] =>
    all.length > 0
      ? [BLANK, ...paragraph(`Nothing here matches "${place.filter}". esc clears the filter.`, width)]
      : screen.text(state, width);
  let lines: Line[] | undefined;
  const detail = (): Line[] => (lines ??= current ? current.detail(width, state) : withoutEntries());
  const site = current?.sites?.[place.site];
  return { state, screen, place, layout, alert, running, entries, stops, current, site, detail };
}

function matching(entries: Entry[], filter: string, state: State): Entry[] {
  const terms = filter.toLowerCase().split(' ').filter(Boolean);
  if (terms.length === 0) return entries;
  const fits = ({ words, tags }: Entry, term: string): boolean =>
    words.toLowerCase().includes(term) || Boolean(tags?.(state).includes(term.replace(/^is:/, '')));
  return entries
    .filter((entry) => entry.isHeading || terms.every((term) => fits(entry, term)))
    .filter(({ isHeading }, index, kept) => !isHeading || (kept[index + 1] && !kept[index + 1]?.isHeading));
}

/** The furthest that the detail pane scrolls. */
export function lastScroll(page: Page): number {
  return Math.max(0, page.detail().length - page.layout.detail.rows);
}
