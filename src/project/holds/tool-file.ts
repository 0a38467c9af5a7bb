import type { JsonObject } from '../../host/json.ts';
import type { HoldFinder } from './hold.ts';

/** The settings of another tool, parsed as data. */
export interface ToolFile {
  /** Relative to the project. */
  source: string;
  data: JsonObject;
  /** The path of the install root. */
  root: string;
  /** A workspace's folder, relative to the one in which the tool runs. */
  folderOf(workspace: string): string;
  /** Gives what `read` gives. Where that throws an `UnreadableRule`, the rule is named to the user and left out. */
  rule<T>(label: string, read: () => T): T[];
}

export type ToolReader = (file: ToolFile) => HoldFinder;
