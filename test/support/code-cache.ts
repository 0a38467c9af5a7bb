import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One folder for the whole run, where the programs that the tests start keep their compiled code. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'apm-test-code-'));
  Object.assign(process.env, { TEST_CODE_CACHE: folder, NODE_COMPILE_CACHE: folder });
  return () => rmSync(folder, { recursive: true, force: true });
}
