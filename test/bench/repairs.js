// Scores `apm fix` on a folder of upgrade cases, by installing, compiling and running what it leaves.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { startGitHub } from '../../bin/dev/github-mock.js';
import { repository } from '../../bin/dev/repository.js';
import { loadCompiler, outputOf, tryCase } from './case-trial.js';
import { scoreRepairs } from './repair-score.js';
import { APM } from './tools.js';

const OWN_CASES = join(repository, 'test/repair-cases');
const TRUTH = 'truth.json';
const OUTCOMES = ['repaired', 'left', 'wrong'];
const INSTALL = ['npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
/** Nothing is timed here, so cases may share the machine. */
const AT_ONCE = 4;

const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : '');

/** A writable copy that lacks the answer. */
function copyOf(source, scratch) {
  const cwd = mkdtempSync(join(scratch, 'case-'));
  const files = globSync('**', { cwd: source, dot: true, ignore: [TRUTH] });
  for (const file of files) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), readFileSync(join(source, file)));
  }
  return { cwd, files };
}

function isInstalled(cwd, selection) {
  const [, name, version] = /^(.+)@(.+)$/.exec(selection);
  return JSON.parse(read(cwd, 'node_modules', name, 'package.json') || '{}').version === version;
}

/** Turns GitHub's notes on, and serves them from clones. Each case has an hour's requests to itself. */
async function withGuides(env, clones) {
  const slugs = readdirSync(clones).flatMap((owner) =>
    readdirSync(join(clones, owner)).map((name) => `${owner}/${name}`),
  );
  const { api, raw } = await startGitHub(clones, slugs);
  return { ...env, APM_REMOTE_NOTES: '1', APM_GITHUB_RAW_URL: raw, GITHUB_API_URL: api, GITHUB_TOKEN: '' };
}

async function scoreCase(source, truth, { scratch, env: plain, guides, ts }) {
  const env = guides ? await withGuides(plain, guides) : plain;
  const { cwd, files } = copyOf(source, scratch);
  const fix = await outputOf([...APM, 'fix', ...truth.upgrade, '--yes', '--ignore-scripts', '--json'], { cwd, env });
  const report = JSON.parse(fix.output || '{}');
  const install = await outputOf(INSTALL, { cwd, env });
  const sources = new Map(files.map((file) => [file, { before: read(source, file), after: read(cwd, file) }]));
  const isUpgraded = install.status === 0 && truth.upgrade.every((selection) => isInstalled(cwd, selection));
  const score = isUpgraded
    ? scoreRepairs(truth, sources, await tryCase(ts, cwd, truth.runs))
    : { lines: truth.breaking.map((label) => ({ ...label, outcome: 'left' })), faults: [] };
  rmSync(cwd, { recursive: true });

  const said = report.status ?? report.error?.message ?? fix.errors;
  const counts = OUTCOMES.map((outcome) => score.lines.filter((line) => line.outcome === outcome).length);
  counts[OUTCOMES.indexOf('wrong')] += score.faults.filter(({ isOnBrokenLine }) => !isOnBrokenLine).length;
  return { ...score, counts, report, said: isUpgraded ? said : `${said}; the upgrade was not installed` };
}

function detailsOf({ name, lines, faults, report }) {
  const left = lines.filter(({ outcome }) => outcome === 'left');
  return [
    ...faults.map(({ text }) => `- WRONG ${name}/${text}`),
    ...(faults.length > 0 ? [JSON.stringify(report.edits)] : []),
    ...left.map(({ file, line, why }) => `- left ${name}/${file}:${line} ${why}`),
  ];
}

export async function repairs({ project = OWN_CASES, guides, kept, scratch, newEnvironment }) {
  const tools = { scratch, guides, env: newEnvironment(), ts: loadCompiler(join(kept, 'compiler')) };
  const otherRuns = JSON.parse(read(OWN_CASES, 'other-runs.json'));
  const waiting = readdirSync(project).filter((name) => existsSync(join(project, name, TRUTH)));
  if (waiting.length === 0) throw new Error(`${project} has no folder with a ${TRUTH}.`);

  const scores = [];
  const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  const work = async () => {
    for (let name; (name = waiting.shift());) {
      const truth = { runs: otherRuns[name] ?? [], ...JSON.parse(read(project, name, TRUTH)) };
      const score = await scoreCase(join(project, name), truth, tools);
      scores.push({ name, ...score });
      printRow(name, score.lines.length, ...score.counts, score.said);
    }
  };
  console.log(`\n| repairs | broken | ${OUTCOMES.join(' | ')} | apm says |\n| --- | --: | --: | --: | --: | --- |`);
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  const totals = OUTCOMES.map((_, index) => scores.reduce((sum, { counts }) => sum + counts[index], 0));
  printRow('total', scores.flatMap(({ lines }) => lines).length, ...totals, '');
  console.log(['', ...scores.toSorted((a, b) => a.name.localeCompare(b.name)).flatMap(detailsOf)].join('\n'));
}
