import { createInterface } from 'node:readline';
import { jsonOrNull } from '../host/json.ts';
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
      .answer(jsonOrNull(line), { onResponse: send })
      .then(send)
      .finally(() => running.delete(answering));
    running.add(answering);
  }
  await Promise.all(running);
}
