import type { Site } from '../../impact/findings.schema.ts';
import type { JobName, State } from '../state/state.ts';
import { type Line, line, muted } from '../text/line.ts';

/** What one screen shows, as plain data. The frame, movement, filter and scrolling are the same for all. */
export interface Screen {
  /** The pane that gets most of the room. */
  favours: 'list' | 'detail' | 'neither';
  /** While it is being read, the detail gets the whole screen at any width, as source code needs. */
  readsAlone?: boolean;
  /** Its list is a single-choice menu. */
  isMenu?: boolean;
  /** The jobs whose progress it shows, in the order in which `esc` cancels them. */
  jobs?: JobName[];
  /** A long job during which the user goes on working, so that its progress stands beside the status. */
  aside?: JobName;
  /** The id of the entry that the cursor rests on at first, where that is not the topmost. */
  startsAt?: string;
  summary(state: State): Line;
  entries?(state: State): Entry[];
  /** The line over the entries, for a table. */
  header?(state: State, width: number): Line;
  /** Fills the screen where there are no entries. */
  text(state: State, width: number): Line[];
  /** Something to answer, which takes the place of the status line until then. */
  question?(state: State): string | undefined;
  /** The status line while nothing else needs it. */
  status?(state: State): Line;
}

export interface Entry {
  id: string;
  /** What the filter searches. */
  words: string;
  /** What the filter finds only by the whole word, with or without `is:` before it. */
  tags?(state: State): string[];
  /** The cursor passes over a heading. */
  isHeading?: boolean;
  /** Places in the source, which the arrows step through and `e` opens. */
  sites?: readonly Site[];
  label(width: number, state: State): Line;
  detail(width: number, state: State): Line[];
}

/** Entries under a heading, or nothing where there are none. */
export function group(title: string, entries: Entry[], label: Entry['label'] = () => line(muted(title))): Entry[] {
  const heading: Entry = { id: title, words: '', isHeading: true, label, detail: () => [] };
  return entries.length > 0 ? [heading, ...entries] : [];
}
