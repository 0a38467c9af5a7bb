// The parts of npm's own libraries that apm uses. They ship no types.

declare module '@npmcli/config' {
  export default class Config {
    constructor(options: Record<string, unknown>);
    load(): Promise<void>;
    isDefault(key: string): boolean;
    /** Layers from the strongest down. Each inherits from the next. */
    list: Record<string, unknown>[];
  }
}

declare module '@npmcli/config/lib/definitions/index.js' {
  const npmSettings: { definitions: object; shorthands: object; flatten: unknown };
  export default npmSettings;
}

declare module 'npm-registry-fetch/lib/auth.js' {
  export default function getAuth(
    url: string,
    config: Record<string, unknown>,
  ): { token: string | null; auth: string | null; cert: string | null; key: string | null };
}
