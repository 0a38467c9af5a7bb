import type { Command } from 'commander';

export function defineQualify(_program: Command): void {}
