import { text } from 'node:stream/consumers';
import { serve } from '../support/registry.ts';

export const quoting = (...actions) => ({ status: 'ACTIONABLE', actions, abstentionReason: null });
export const ABSTENTION = { status: 'ABSTAIN', actions: [], abstentionReason: 'NO_ACTION_STATED' };

/** An OpenAI-compatible endpoint on loopback. `answer` gives the content for a question, or a status to fail with. */
export async function startModel(answer) {
  const requests = [];
  const { url, close } = await serve(async (request, response) => {
    const body = JSON.parse(await text(request));
    requests.push({ path: request.url, headers: request.headers, body });
    const content = answer(JSON.parse(body.messages.at(-1).content));
    if (typeof content === 'number') return response.writeHead(content).end('{}');
    const message = { role: 'assistant', content: typeof content === 'string' ? content : JSON.stringify(content) };
    response.end(JSON.stringify({ choices: [{ message }] }));
  });
  return { requests, close, options: { selectorUrl: `${url}v1`, selectorModel: 'made-up' } };
}
