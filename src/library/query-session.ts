import { ApmError, describedFailure } from '../host/errors.ts';
import { isObject, objectOf } from '../host/json.ts';
import type { Task } from '../host/task.ts';
import {
  type Operation,
  type QueryRequest,
  type QueryResponse,
  type RequestId,
  type ResultOf,
  queryErrorCode,
  queryRequest,
} from '../inspect/protocol.schema.ts';
import type { Inspector } from './inspector.ts';
import { sparingly } from './sparing-progress.ts';

type QueryError = Extract<QueryResponse, { type: 'error' }>['error'];

/** Answers the protocol's requests, several at once. It never rejects: a failure is a response. */
export class QuerySession {
  readonly #inspector: Inspector;
  readonly #running = new Map<RequestId, AbortController>();

  constructor(inspector: Inspector) {
    this.#inspector = inspector;
  }

  /** Gives the last response to a request. Those before it, which are progress, go to `onResponse`. */
  async answer(
    data: unknown,
    { signal, onResponse }: { signal?: AbortSignal; onResponse?: (response: QueryResponse) => void } = {},
  ): Promise<QueryResponse> {
    const written = objectOf(data).id;
    const id = typeof written === 'string' || typeof written === 'number' ? written : null;
    let sequence = 0;
    let isOpen = true;
    const head = (): Pick<QueryResponse, 'schemaVersion' | 'id' | 'sequence'> => ({
      schemaVersion: 1,
      id,
      sequence: sequence++,
    });
    const onProgress = sparingly((progress) => isOpen && onResponse?.({ ...head(), type: 'progress', progress }));
    const controller = new AbortController();
    const task = { signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal, onProgress };
    try {
      const request = parsed(data);
      if (id !== null && this.#running.has(id))
        throw new ApmError('invalid-request', `A request with the id ${JSON.stringify(id)} is still running.`);
      if (id !== null) this.#running.set(id, controller);
      const result = await untilAborted(this.#run(request, task), task.signal);
      return { ...head(), type: 'result', op: request.op, result };
    } catch (error) {
      return { ...head(), type: 'error', error: task.signal.aborted ? CANCELLED : typed(error) };
    } finally {
      isOpen = false;
      if (id !== null && this.#running.get(id) === controller) this.#running.delete(id);
    }
  }

  async #run(request: QueryRequest, task: Task): Promise<ResultOf<Operation>> {
    if (request.op !== 'cancel') return this.#inspector[request.op](request as never, task);
    const controller = request.request === request.id ? undefined : this.#running.get(request.request);
    controller?.abort();
    return { cancelled: controller !== undefined };
  }
}

const CANCELLED: QueryError = { code: 'cancelled', cause: null, message: 'The request was cancelled.', hint: null };

function parsed(data: unknown): QueryRequest {
  if (!isObject(data)) throw new ApmError('invalid-request', 'A request must be one JSON object.');
  if ((data.schemaVersion ?? 1) !== 1)
    throw new ApmError('unsupported-version', 'This release of apm speaks version 1 of the protocol.');
  const { success, data: request, error } = queryRequest.safeParse(data);
  if (success) return request;
  const [issue] = error.issues;
  throw new ApmError(
    'invalid-request',
    `The request is not valid: at ${issue?.path.join('.') || 'the top'}, ${issue?.message}.`,
    {
      hint: 'schemas/query-request.schema.json describes every request.',
    },
  );
}

function typed(error: unknown): QueryError {
  const { code: own, message, hint } = describedFailure(error);
  const code = queryErrorCode.safeParse(own).data;
  return { code: code ?? 'failed', cause: code ? null : own, message, hint };
}

/**
 * Rejects on an abort even if `work` goes on. A request may be waiting for another's snapshot, which its own signal
 * does not stop.
 */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    work.then(resolve, reject);
  });
}
