import type { Command } from 'commander';

export function defineShow(_program: Command): void {}
