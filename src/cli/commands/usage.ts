import type { Command } from 'commander';

export function defineUsage(_program: Command): void {}
