import type { Command } from 'commander';

export function defineHold(_program: Command): void {}
