import * as z from 'zod';
import { digestOfValue } from '../../host/digest.ts';
import { fetchText } from '../../host/fetch-text.ts';
import { jsonOrNull, objectOf, stringOf } from '../../host/json.ts';
import { selectorAnswer } from '../answer.schema.ts';
import { messagesFor } from './prompt.ts';
import { ProviderFailure, type Selector } from './selector.ts';

const TIMEOUT_MS = 120_000;
const MAX_BYTES = 1024 * 1024;
const REASONS = {
  unreachable: 'provider-unreachable',
  timeout: 'provider-timeout',
  'too-large': 'provider-error',
} as const;

// Some servers reject string length limits in a response schema. The trust check enforces them anyway.
const { $schema: _dialect, ...schema } = z.toJSONSchema(selectorAnswer, {
  override({ jsonSchema }) {
    delete jsonSchema.minLength;
    delete jsonSchema.maxLength;
  },
});
const SETTINGS = {
  temperature: 0,
  response_format: { type: 'json_schema', json_schema: { name: 'checklist_selection', strict: true, schema } },
};

/** A model behind the Chat Completions API. `base` is the API's address, or that of the call itself. */
export function modelSelector(base: URL, model: string): Selector {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '/chat/completions');
  return {
    kind: 'model',
    identity: {
      // A query can hold a key.
      provider: url.origin + url.pathname,
      model,
      adapter: digestOfValue({ api: 'chat-completions', revision: 1, ...SETTINGS }),
      prompt: digestOfValue(messagesFor({ package: '', symbol: null, passages: [] })),
    },
    select: async (question, signal) =>
      answerIn(await post(url, { model, messages: messagesFor(question), ...SETTINGS }, signal)),
  };
}

async function post(url: URL, body: object, signal: AbortSignal | undefined): Promise<unknown> {
  const key = process.env.APM_SELECTOR_KEY?.trim();
  const response = await fetchText(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) },
    body: JSON.stringify(body),
    maxBytes: MAX_BYTES,
    timeout: TIMEOUT_MS,
    signal,
  });
  if ('fault' in response) throw new ProviderFailure(REASONS[response.fault], response.message);
  if (response.status !== 200) throw new ProviderFailure('provider-error', `${url.host} answered ${response.status}`);
  return jsonOrNull(response.body);
}

/** A refusal or invalid JSON is still the model's answer, and not a provider failure. The trust check rejects it. */
function answerIn(completion: unknown): unknown {
  const { choices } = objectOf(completion);
  if (!Array.isArray(choices)) throw new ProviderFailure('provider-error', 'its answer is not a chat completion');
  return jsonOrNull(stringOf(objectOf(objectOf(choices[0]).message).content) ?? '');
}
