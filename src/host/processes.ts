import type { ChildProcess } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import which from 'which';

/** A program, and the arguments that always come first. */
export interface Program {
  file: string;
  args: readonly string[];
}

export interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutMs?: number;
  onOutput?: (text: string) => void;
  /** Also end what the program leaves running in the background. */
  endsLeftovers?: boolean;
}

export interface RunResult {
  /** Null where a signal ended the process. */
  status: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

const KEPT_CHARACTERS = 4 * 1024 * 1024;
const LAST_OUTPUT_MS = 1000;

// Windows looks for a bare name in the current folder first, which is the project's. So programs get whole paths.
const TASKKILL = join(process.env.SystemRoot ?? 'C:/Windows', 'System32', 'taskkill.exe');

/** The first program of that name in these folders, and in no other. */
export async function findProgram(name: string, folders: string[]): Promise<string | null> {
  for (const folder of folders) {
    const file = await which(join(folder, name), { nothrow: true });
    if (file) return file;
  }
  return null;
}

/** Runs a program without a shell. It and its children die on abort, on timeout, and when apm exits. */
export function run(program: Program, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, signal, timeoutMs, onOutput, endsLeftovers } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const detached = process.platform !== 'win32';
    const child = spawn(program.file, [...program.args, ...args], {
      cwd,
      env,
      detached,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const result: RunResult = { status: null, timedOut: false, stdout: '', stderr: '' };
    const kill = (): void => killTree(child);
    const timeOut = (): void => {
      result.timedOut = true;
      kill();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    const forget = onExit(kill);
    const guard = guardOf(child);
    signal?.addEventListener('abort', kill);

    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        result[stream] = (result[stream] + text).slice(-KEPT_CHARACTERS);
        onOutput?.(text);
      });
    }
    child.on('error', reject);
    child.on('exit', () => {
      if (endsLeftovers) kill();
      stopReadingSoon(child);
    });
    child.on('close', (status) => {
      clearTimeout(timer);
      forget();
      guard?.stdin?.end('\n');
      signal?.removeEventListener('abort', kill);
      if (signal?.aborted) reject(signal.reason);
      else resolve({ ...result, status });
    });
  });
}

/** A daemon that the program left behind holds the pipes open, and they would never end. */
function stopReadingSoon({ stdout, stderr }: ChildProcess): void {
  const stop = (): void => [stdout, stderr].forEach((pipe) => pipe?.destroy());
  // Wait for one more round of reading, because a busy process runs its timers before it reads.
  setTimeout(() => setImmediate(stop), LAST_OUTPUT_MS).unref();
}

export function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') return void spawn.sync(TASKKILL, ['/pid', String(pid), '/t', '/f']);
  for (const group of groupsBelow(pid)) {
    try {
      process.kill(-group, 'SIGKILL');
    } catch {
      // It has already ended.
    }
  }
}

/** A process's own group, and those that its descendants have started, as test runners do for servers and browsers. */
function groupsBelow(leader: number): Set<number> {
  const table = processTable();
  const family = new Set([leader]);
  const groups = new Set([leader]);
  for (const member of family) {
    for (const { pid, group } of table.filter((row) => row.parent === member || row.group === member)) {
      family.add(pid);
      if (group === pid) groups.add(group);
    }
  }
  return groups;
}

function processTable(): { pid: number; parent: number; group: number }[] {
  const inProc = (pid: string): string => {
    try {
      return readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/ \(.*\) \S/s, '');
    } catch {
      return '';
    }
  };
  const rows = existsSync('/proc/self/stat')
    ? readdirSync('/proc')
        .filter((name) => /^\d+$/.test(name))
        .map(inProc)
    : String(spawn.sync('/bin/ps', ['-Ao', 'pid=,ppid=,pgid=']).stdout ?? '').split('\n');
  return rows.map((row) => {
    const [pid = 0, parent = 0, group = 0] = row.trim().split(/\s+/, 3).map(Number);
    return { pid, parent, group };
  });
}

/**
 * Starts a shell that kills the child's process group if apm is killed with SIGKILL. The shell notices that because its
 * input closes without a line.
 */
function guardOf({ pid }: ChildProcess): ChildProcess | undefined {
  if (pid === undefined || process.platform === 'win32') return undefined;
  const guard = spawn('/bin/sh', ['-c', 'read _ || kill -9 -"$0"', String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a shell the run goes on unguarded.
  guard.on('error', () => undefined).stdin?.on('error', () => undefined);
  return guard;
}
