import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules/**', 'test/cases/**', 'test/repair-cases/**', 'test/demo/**', 'test/**/fixtures/**'],
    globalSetup: ['test/support/code-cache.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Files share their worker's modules, which are slow to load. A helper therefore keeps no state and sets no hook.
    isolate: false,
    unstubEnvs: true,
    // A guard against hangs. No test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Tests spend part of their time waiting for a child process or a terminal.
    maxWorkers: '150%',
    // The built program is loaded as it is shipped.
    server: { deps: { external: [/\/dist\//] } },
  },
});
