import { readFile } from 'node:fs/promises';
import { run } from '../../host/processes.ts';

/** The bytes that a process group's leader and its children hold in memory. 0 where the system doesn't tell. */
export async function residentMemory(pid: number): Promise<number> {
  if (process.platform === 'win32') return 0;
  return (process.platform === 'linux' ? fromProc(String(pid)) : fromPs(pid)).catch(() => 0);
}

async function fromProc(pid: string): Promise<number> {
  const read = (name: string): Promise<string> => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
  const [status, children] = await Promise.all([read('status'), read(`task/${pid}/children`)]);
  const own = Number(/^VmRSS:\s*(\d+) kB/m.exec(status)?.[1] ?? 0) * 1024;
  const below = await Promise.all((children.match(/\d+/g) ?? []).map(fromProc));
  return below.reduce((sum, bytes) => sum + bytes, own);
}

async function fromPs(group: number): Promise<number> {
  const { stdout } = await run({ file: '/bin/ps', args: [] }, ['-A', '-o', 'pgid=,rss='], { cwd: '/' });
  const rows = [...stdout.matchAll(/(\d+) +(\d+)/g)].filter(([, pgid]) => Number(pgid) === group);
  return rows.reduce((sum, [, , kibibytes]) => sum + Number(kibibytes) * 1024, 0);
}
