import type { Command } from 'commander';
import { plainLine } from '../host/plain-text.ts';
import type { Task } from '../host/task.ts';
import type { LoadContext } from '../inspect/snapshot/snapshot.schema.ts';
import { clearProgress } from './progress-line.ts';

export interface CostFlags extends Partial<LoadContext> {
  prepare?: boolean;
}

export function withCostFlags(command: Command): Command {
  return command
    .option('--os <os>', 'the operating system to report for, as Node names it')
    .option('--cpu <cpu>', 'the architecture to report for, as Node names it')
    .option('--conditions <a,b>', 'the export conditions to resolve with (default: node)', (text) =>
      text.split(/[\s,]+/).filter(Boolean),
    )
    .option('--prepare', "download missing packages into apm's cache, for exact figures");
}

/** The flags as library options. What will be downloaded is printed on a line that stays, with or without a terminal. */
export function costOptions<Flags extends CostFlags & Task>({
  os,
  cpu,
  conditions,
  ...rest
}: Flags): Omit<Flags, keyof LoadContext> & { context: Partial<LoadContext> } {
  const onProgress: Task['onProgress'] = (progress) => {
    if (progress.stage !== 'prepare') return rest.onProgress?.(progress);
    clearProgress();
    process.stderr.write(`${plainLine(progress.message)}\n`);
  };
  return { ...rest, onProgress, context: { os, cpu, conditions } };
}
