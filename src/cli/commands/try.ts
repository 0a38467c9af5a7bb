import type { Command } from 'commander';

export function defineTry(_program: Command): void {}
