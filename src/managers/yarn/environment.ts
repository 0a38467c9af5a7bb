/** Keeps Yarn from handing over to the project's own copy, and Yarn 1 from refusing a project that names another. */
export const OWN_RELEASE = { YARN_IGNORE_PATH: '1', SKIP_YARN_COREPACK_CHECK: '1' };

/** Unsets every inherited setting. Those that decide a resolution were read already, and are in the staged files. */
export function withoutInheritedSettings(): Record<string, string | undefined> {
  const inherited = Object.keys(process.env).filter((name) => /^(?:yarn_|npm_config_)/i.test(name));
  return { ...Object.fromEntries(inherited.map((name) => [name, undefined])), ...OWN_RELEASE };
}
