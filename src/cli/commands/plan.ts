import type { Command } from 'commander';

export function definePlan(_program: Command): void {}
