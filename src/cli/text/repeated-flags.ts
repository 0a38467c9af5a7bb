import { shellWord } from '../../host/plain-text.ts';
import type { ProjectOptions } from '../../library/context.ts';

export type RepeatedFlags = Pick<ProjectOptions, 'cwd' | 'workspace' | 'registry' | 'minAge' | 'offline'> & {
  trustProject?: boolean;
};

/** The flags of this call that a suggested command needs too, to be about the same project and the same versions. */
export function repeatedFlags({ cwd, workspace, registry, minAge, offline, trustProject }: RepeatedFlags): string[] {
  const valued = { cwd, workspace, registry: registry?.replace(/\/\/[^/]*@/, '//'), 'min-age': minAge };
  return [
    ...Object.entries(valued).flatMap(([flag, value]) =>
      value === undefined ? [] : `--${flag} ${shellWord(String(value))}`,
    ),
    ...(offline ? ['--offline'] : []),
    ...(trustProject ? ['--trust-project'] : []),
  ];
}
