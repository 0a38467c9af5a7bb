import { createInterface } from 'node:readline';
import { withoutBom } from '../host/text-form.ts';
import type { QueryResponse } from '../inspect/protocol.schema.ts';
import type { ProjectOptions } from '../library/context.ts';
import { Inspector } from '../library/inspector.ts';
import { QuerySession } from '../library/query-session.ts';
import { printJson } from './output.ts';

/** One request a line in, one response a line out. At the end of the input, it finishes what is running. */
export async function serveJsonLines(options: ProjectOptions): Promise<void> {
  const session = new QuerySession(await Inspector.open(options));
  const send = (response: QueryResponse): void => printJson(response, { oneLine: true });
  const running = new Set<Promise<unknown>>();
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const answering: Promise<unknown> = session
      .answer(jsonIn(line), { onResponse: send })
      .then(send)
      .finally(() => running.delete(answering));
    running.add(answering);
  }
  await Promise.all(running);
}

/** The session refuses what is not an object, and so a line that is not JSON. */
function jsonIn(line: string): unknown {
  try {
    return JSON.parse(withoutBom(line));
  } catch {
    return null;
  }
}
