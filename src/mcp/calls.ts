import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import type { ErrorDocument } from '../host/diagnostic.schema.ts';
import { describedFailure } from '../host/errors.ts';
import type { Task } from '../host/task.ts';
import { sparingly } from '../library/sparing-progress.ts';

export type ToolCall = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A call's cancellation, and its progress where the client asked for that. */
export function taskOf({ signal, _meta, sendNotification }: ToolCall): Task {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { signal };
  // MCP's figure must only ever rise, and each stage counts from 0, so the events are numbered instead.
  let progress = 0;
  const onProgress = sparingly(({ message, done, total }) => {
    const params = {
      progressToken,
      progress: ++progress,
      message: total ? `${message} ${done ?? 0}/${total}` : message,
    };
    // A client that has gone needs no progress.
    sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
  });
  return { signal, onProgress };
}

/** The document that `--json` prints, structured and as text. */
export function success(document: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(document) }], structuredContent: { ...document } };
}

/** A failure is text only, because clients validate structured content against the tool's output schema. */
export function failure(document: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(document) }], isError: true };
}

export function thrown(error: unknown): CallToolResult {
  return failure({ schemaVersion: 1, error: describedFailure(error) } satisfies ErrorDocument);
}
