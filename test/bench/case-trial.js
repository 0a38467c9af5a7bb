// Compiles and runs an installed case. Nothing here comes from apm.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

/** The release that proved the labels. */
const COMPILER = 'typescript@5.9.3';
const CALLS = fileURLToPath(new URL('case-calls.js', import.meta.url));

export function loadCompiler(folder) {
  if (!existsSync(join(folder, 'node_modules/typescript'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{}');
    execFileSync('npm', ['install', '--ignore-scripts', COMPILER], { cwd: folder, stdio: ['ignore', 2, 2] });
  }
  return createRequire(join(folder, 'package.json'))('typescript');
}

/** Gives what the command wrote to the descriptor `from`, and its errors. */
export async function outputOf([file, ...args], { from = 1, ...options }) {
  const child = spawn(file, args, { ...options, stdio: ['ignore', from === 1 ? 'pipe' : 'ignore', 'pipe', 'pipe'] });
  const [output, errors, [status]] = await Promise.all([
    text(child.stdio[from]),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { output, errors, status };
}

const parsedLibraries = new Map();

/** Parsing the compiler's own declarations would be most of the work of each case. */
function hostWithKeptLibraries(ts, options) {
  const host = ts.createCompilerHost(options);
  const getSourceFile = (path, ...rest) => {
    if (dirname(path) !== host.getDefaultLibLocation()) return host.getSourceFile(path, ...rest);
    if (!parsedLibraries.has(path)) parsedLibraries.set(path, host.getSourceFile(path, ...rest));
    return parsedLibraries.get(path);
  };
  return { ...host, getSourceFile };
}

/** Gives the errors, and writes the JavaScript beside each source so that it can be run. */
function compile(ts, root, config) {
  const beside = { noEmit: false, outDir: undefined, inlineSourceMap: true, sourceMap: false };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(config, beside, ts.sys);
  const program = ts.createProgram(
    fileNames,
    { ...options, configFilePath: config },
    hostWithKeptLibraries(ts, options),
  );
  const errors = [...program.getSyntacticDiagnostics(), ...program.getSemanticDiagnostics()];
  program.emit();
  return errors.map(({ file, start, code, messageText }) => ({
    file: relative(root, file.fileName),
    line: file.getLineAndCharacterOfPosition(start).line + 1,
    message: `TS${code}: ${(messageText.messageText ?? messageText).replaceAll(root, '.')}`,
  }));
}

export async function tryCase(ts, cwd, runs) {
  const configs = globSync('**/tsconfig.json', { cwd, ignore: ['**/node_modules'], absolute: true });
  const errors = configs.flatMap((config) => compile(ts, cwd, config));
  const command = [process.execPath, '--enable-source-maps', CALLS, JSON.stringify(runs)];
  const calls = await outputOf(command, { cwd, env: { TZ: 'UTC' }, from: 3 });
  if (!calls.output) throw new Error(`The calls ended early:\n${calls.errors}`);
  return { errors, results: JSON.parse(calls.output) };
}
