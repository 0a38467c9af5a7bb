import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureInstalled, repository } from '../../bin/dev/repository.js';

const packedHome = join(tmpdir(), 'apm-benchmark', 'packed');
export const PACKAGE = join(packedHome, 'node_modules/apm-planner');
export const APM = [process.execPath, join(PACKAGE, 'bin/apm.js')];

/** What users get: the build, packed and installed. */
export function installPacked(scratch) {
  const manifest = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const copy = mkdtempSync(join(scratch, 'package-'));
  for (const path of manifest.files) cpSync(join(repository, path), join(copy, path), { recursive: true });
  // Packing would build it again, with the Node that runs the benchmark.
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = execFileSync('npm', ['pack', '--silent'], { cwd: copy, encoding: 'utf8' }).trim();
  rmSync(PACKAGE, { recursive: true, force: true });
  mkdirSync(packedHome, { recursive: true });
  writeFileSync(join(packedHome, 'package.json'), '{}');
  execFileSync('npm', ['install', '--silent', '--no-save', '--ignore-scripts', join(copy, tarball)], {
    cwd: packedHome,
  });
}

export function copyOfDemo({ scratch }) {
  const copy = mkdtempSync(join(scratch, 'demo-'));
  cpSync(join(repository, 'test/demo'), copy, { recursive: true });
  return copy;
}

/** Installs the tools that apm is compared with, outside the project, and gives the command that starts each. */
export function installPeers(folder) {
  if (!existsSync(join(folder, 'node_modules'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{}');
    // With `*`, npm takes the newest release that supports this Node.
    execFileSync('npm', ['install', '--ignore-scripts', 'npm-check-updates@*', 'taze@*', 'typescript@5'], {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });
  }
  const managers = join(repository, 'test/support/managers');
  ensureInstalled(managers);

  const tool = (base, name, command) => {
    const { version, bin } = JSON.parse(readFileSync(join(base, 'node_modules', name, 'package.json'), 'utf8'));
    return {
      label: `${command} ${version}`,
      start: [process.execPath, join(base, 'node_modules', name, bin[command] ?? bin)],
    };
  };
  const native = (name, command, file) => ({
    ...tool(managers, name, command),
    start: [join(managers, 'node_modules', file)],
  });
  const { platform, arch } = process;
  return {
    ncu: tool(folder, 'npm-check-updates', 'npm-check-updates'),
    taze: tool(folder, 'taze', 'taze'),
    tsc: tool(folder, 'typescript', 'tsc'),
    npm: tool(managers, 'npm11', 'npm'),
    pnpm: native('pnpm12', 'pnpm', `@pnpm/exe.${platform}-${arch}/pnpm`),
    bun: native('bun', 'bun', `@oven/bun-${platform}-${arch === 'arm64' ? 'aarch64' : arch}/bin/bun`),
  };
}
