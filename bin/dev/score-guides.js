// node bin/dev/score-guides.js CLONES SET… [--together] [--api-only] [--verbose] scores the look-up of migration guides
// on sets of test/evidence/guides.json. CLONES holds their repositories as OWNER/NAME. It needs a build and the registry.
// Each upgrade has an hour's requests to itself. With --together all share them, as in one plan.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { startGitHub } from './github-mock.js';
import { repository } from './repository.js';

const options = { together: { type: 'boolean' }, 'api-only': { type: 'boolean' }, verbose: { type: 'boolean' } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [clones, ...names] = positionals;
const sets = JSON.parse(readFileSync(join(repository, 'test/evidence/guides.json'), 'utf8'));
const cases = names.flatMap((name) => sets[name]).map((each) => ({ ...each, packageName: each.name }));
const github = await startGitHub(clones, [...new Set(cases.flatMap(({ repositories }) => repositories))]);

const scratch = join(repository, 'node_modules/.cache/score-guides');
Object.assign(process.env, {
  APM_CACHE_DIR: scratch,
  APM_REMOTE_NOTES: '1',
  APM_GITHUB_RAW_URL: flags['api-only'] ? '' : github.raw,
  GITHUB_API_URL: github.api,
  GITHUB_TOKEN: '',
});
// From here it finds the build's workers.
const outfile = join(repository, 'dist/score-guides.mjs');
const contents = "export * from './src/evidence/evidence.ts'; export * from './src/library/context.ts';";
const banner = { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" };
const settings = { bundle: true, format: 'esm', platform: 'node', mainFields: ['module', 'main'], banner };
await build({ stdin: { contents, resolveDir: repository }, outfile, ...settings });
const { gatherEvidence, mainRoot, openContext } = await import(pathToFileURL(outfile).href);
rmSync(outfile);
// The packages stay from run to run, and the mock's answers don't.
rmSync(join(scratch, 'apm-store/github-2'), { recursive: true, force: true });

const total = { found: 0, strays: 0, requests: [] };

async function score(registry, each) {
  const { records } = await gatherEvidence(registry, [each], {});
  const guides = records.filter(({ kind }) => kind === 'guide');
  const isLabelled = ({ source }) => each.guides.includes(source.replace(/ in \S+ on GitHub$/, ''));
  const major = each.to.split('.')[0];
  const isFound = guides.some((record) => isLabelled(record) && (record.version ?? major).split('.')[0] === major);
  const others = new Set(guides.filter((record) => !isLabelled(record)).map(({ source }) => source));
  total.found += Number(isFound);
  total.strays += others.size;
  console.log(
    `${isFound ? 'found ' : 'MISSED'} ${each.name} ${each.to}`,
    ...[...others].map((one) => `\n  also ${one}`),
  );
}

for (const run of flags.together ? [cases] : cases.map((each) => [each])) {
  const context = await openContext({ cwd: repository });
  const registry = await context.registryOf(mainRoot(context));
  await Promise.all(run.map((each) => score(registry, each)));
  if (flags.verbose) for (const path of github.asked) console.log(`    ${path}`);
  total.requests.push(github.asked.splice(0).length);
}
const sum = total.requests.reduce((a, b) => a + b);
console.log(`\n${total.found} of ${cases.length} guides, and ${total.strays} other files taken for guides.`);
console.log(`${sum} requests to the API, at most ${Math.max(...total.requests)} in one run.`);
