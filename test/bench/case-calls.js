// node case-calls.js RUNS makes the calls of a case in the current folder, and writes what each gave to descriptor 3.
import { writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { runInThisContext } from 'node:vm';

const PATIENCE_MS = 60_000;
const root = process.cwd();
Error.stackTraceLimit = 50;

/** The innermost line of the case's own code in a stack. */
function placeOf(stack = '') {
  const places = stack
    .split(`${root}/`)
    .slice(1)
    .map((rest) => /^([\w./-]+):(\d+)/.exec(rest));
  const own = places.find((place) => place && !place[1].includes('node_modules/'));
  return own ? { file: own[1], line: Number(own[2]) } : {};
}

async function resultOf({ file, call }) {
  const loaded = await import(pathToFileURL(file.replace(/\.tsx?$/, '.js')));
  return runInThisContext(`async (m) => ${call}`)({ ...loaded.default, ...loaded });
}

let giveUp;
process.on('uncaughtException', (error) => giveUp(error));

const results = [];
for (const run of JSON.parse(process.argv[2])) {
  try {
    const value = await new Promise((resolve, reject) => {
      giveUp = reject;
      setTimeout(reject, PATIENCE_MS, new Error('The call never finished'));
      resultOf(run).then(resolve, reject);
    });
    results.push({ output: inspect(value, { depth: 8, breakLength: Infinity, compact: true }) });
  } catch (error) {
    const [message] = String(error).replaceAll(root, '.').split('\n');
    results.push({ output: `throws ${message}`, threw: true, ...placeOf(error?.stack) });
  }
}
writeSync(3, JSON.stringify(results));
process.exit();
