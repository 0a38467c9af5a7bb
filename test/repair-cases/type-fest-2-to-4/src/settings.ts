import type { Except, Mutable, SetOptional } from 'type-fest';

export interface Settings {
  readonly owner: string;
  readonly theme: string;
  readonly pageSize: number;
}

export function create(input: SetOptional<Settings, 'theme' | 'pageSize'>): Settings {
  return { theme: 'light', pageSize: 20, ...input };
}

export function withTheme(settings: Settings, theme: string): Settings {
  const draft: Mutable<Settings> = { ...settings };
  draft.theme = theme;
  return draft;
}

export function shareable({ owner, ...rest }: Settings): Except<Settings, 'owner'> {
  return rest;
}
