import type { Candidate, ListReport } from '../candidates/list.schema.ts';
import type { ApmError } from '../host/errors.ts';
import type { Progress } from '../host/task.ts';
import type { ListUpdate } from './list.ts';

/** A report in which an unchanged candidate is replaced by its index in the report before. */
export type ReportChange = Omit<ListReport, 'candidates'> & { candidates: (Candidate | number)[] };

/** What the thread that makes a list says. */
export type ListMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'update'; change: ReportChange; counts: Omit<ListUpdate, 'report'> }
  | { type: 'whole'; change: ReportChange }
  | ({ type: 'refused' } & Pick<ApmError, 'code' | 'message' | 'hint' | 'exitStatus'>);

/** Copying thousands of rows between threads would make a key press wait, so only new ones are sent. */
export function changeEncoder(): (report: ListReport) => ReportChange {
  let places = new Map<string, number>();
  return (report) => {
    const before = places;
    places = new Map();
    const candidates = report.candidates.map((candidate, place) => {
      const text = JSON.stringify(candidate);
      places.set(text, place);
      return before.get(text) ?? candidate;
    });
    return { ...report, candidates };
  };
}

export function changeDecoder(): (change: ReportChange) => ListReport {
  let candidates: Candidate[] = [];
  return (change) => {
    candidates = change.candidates.map((entry) =>
      typeof entry === 'number' ? (candidates[entry] as Candidate) : entry,
    );
    return { ...change, candidates };
  };
}
