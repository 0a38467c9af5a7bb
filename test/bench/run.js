// npm run bench [-- SECTION… --runs N --every N --project DIR --upgrade SELECTION,… --tsconfig FILE --base REF]
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { freshEnvironment } from './measure.js';
import { SECTIONS } from './sections.js';
import { installPacked, installPeers } from './tools.js';

const options = {
  runs: { type: 'string', default: '7' },
  project: { type: 'string' },
  upgrade: { type: 'string' },
  every: { type: 'string' },
  tsconfig: { type: 'string' },
  base: { type: 'string' },
  guides: { type: 'string' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`There is no section "${unknown}". The sections are ${Object.keys(SECTIONS).join(', ')}.`);

// Recordings and peers are kept between runs. Delete this folder to get new ones.
const kept = join(tmpdir(), 'apm-benchmark');
const needsPeers = positionals.length === 0 || positionals.some((name) => !['branch', 'repairs'].includes(name));
const peers = needsPeers ? installPeers(join(kept, 'peers')) : null;
const upstream = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
const server = fork(new URL('registry-server.js', import.meta.url), [join(kept, 'recordings'), upstream]);
const [registry] = await once(server, 'message');
const scratch = mkdtempSync(join(tmpdir(), 'apm-bench-'));

try {
  installPacked(scratch);
  console.log(
    `Node ${process.versions.node}, ${availableParallelism()} × ${cpus()[0].model}. Medians of ${values.runs} runs.`,
  );
  const bench = {
    ...values,
    runs: Number(values.runs),
    peers,
    kept,
    scratch,
    newEnvironment: () => freshEnvironment(scratch, registry),
  };
  for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) await SECTIONS[name](bench);
} finally {
  server.kill();
  rmSync(scratch, { recursive: true, force: true });
}
