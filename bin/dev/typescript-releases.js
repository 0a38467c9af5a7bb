// Adds TypeScript's new stable releases to the table of those that apm may run. Each is downloaded once, with npm.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import semver from 'semver';
import { extract } from 'tar';
import { repository } from './repository.js';

const TABLE = join(repository, 'src/impact/build/typescript-releases.json');
const CODE = 'package/lib/typescript.js';

const npm = (args, cwd) => JSON.parse(execFileSync('npm', [...args, '--json'], { cwd, encoding: 'utf8' }));

function digestOf(version) {
  const cwd = mkdtempSync(join(tmpdir(), 'typescript-'));
  try {
    const [{ filename }] = npm(['pack', '--ignore-scripts', `typescript@${version}`], cwd);
    extract({ file: join(cwd, filename), cwd, sync: true }, [CODE]);
    // apm digests the text that it is about to evaluate.
    const text = new TextDecoder().decode(readFileSync(join(cwd, CODE)));
    return createHash('sha256').update(text).digest('hex');
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const stable = semver.sort(npm(['view', 'typescript', 'versions']).filter((one) => semver.satisfies(one, '>=3 <7')));
const known = existsSync(TABLE) ? JSON.parse(readFileSync(TABLE, 'utf8')) : {};
const table = Object.fromEntries(stable.map((one) => [one, known[one] ?? digestOf(one)]));
writeFileSync(TABLE, `${JSON.stringify(table, null, 2)}\n`);
