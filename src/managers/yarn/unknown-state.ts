import type { InstalledState } from '../manager.ts';

export function unknownState(cause: string): InstalledState {
  return {
    state: 'unknown',
    diagnostics: [{ code: 'installed-unknown', message: `What is installed is unknown: ${cause}.` }],
  };
}
