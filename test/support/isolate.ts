import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';
import { pathWith } from './managers.ts';

// Each test file gets a home, a cache and a temporary folder of its own, and none of the machine's settings.
const inherited = { ...process.env };
const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'apm-test-')));
const folder = (name) => {
  mkdirSync(join(sandbox, name));
  return join(sandbox, name);
};

for (const name of Object.keys(process.env)) {
  if (
    /^(npm_|pnpm_|yarn_|bun_|corepack_|apm_|xdg_|github_)|_proxy$|^(CI|NODE_ENV|NODE_EXTRA_CA_CERTS|NO_COLOR|FORCE_COLOR|INIT_CWD)$/i.test(
      name,
    )
  ) {
    delete process.env[name];
  }
}
Object.assign(process.env, {
  HOME: folder('home'),
  TMPDIR: folder('tmp'),
  APM_CACHE_DIR: folder('cache'),
  APM_CONFIG_DIR: folder('config'),
  APM_REMOTE_NOTES: '0',
  // Yarn 1 has a cache of its own in place of warm-start.cjs.
  DISABLE_V8_COMPILE_CACHE: '1',
  npm_config_globalconfig: join(sandbox, 'global-npmrc'),
  npm_config_update_notifier: 'false',
});
process.env.PATH = pathWith('npm11');

// The next file runs in this same process.
afterAll(() => {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, inherited);
  rmSync(sandbox, { recursive: true, force: true });
});
