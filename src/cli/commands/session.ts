import type { Command } from 'commander';
import { listAction } from './list.ts';

export function defineSession(program: Command): void {
  program.action(listAction);
}
