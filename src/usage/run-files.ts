import { posix } from 'node:path';
import { isObject, stringEntriesOf, stringsOf } from '../host/json.ts';
import type { Workspace } from '../project/install-root.ts';
import { RUNNER, isSourceFile } from './analyzers.ts';

const WORD = /[^\s'"=&|;()<>]+|>/g;
/** What follows is written or removed, and not run. */
const BEFORE_OUTPUT = /^(?:>|-o|--out[\w-]*|--file|rm|-r?f)$/;

/** The project paths that a workspace's `bin` and scripts may run. Each may leave off what `require` would add. */
export function pathsRunBy({ path, manifest: { data } }: Workspace): string[] {
  const bins = stringsOf(isObject(data.bin) ? Object.values(data.bin) : data.bin);
  const commands = stringEntriesOf(data.scripts).flatMap(([, script]) => script.split(/[&|;]+/));
  return [...bins, ...commands.flatMap(pathsIn)].map((run) => posix.join(path, run));
}

function pathsIn(command: string): string[] {
  const words = command.match(WORD) ?? [];
  return words.filter((word, index) => {
    if (BEFORE_OUTPUT.test(words[index - 1] ?? '')) return false;
    const before = words.slice(0, index).findLast((other) => !other.startsWith('-'));
    return isSourceFile(word) || (before === undefined ? word.includes('/') : RUNNER.test(before));
  });
}
