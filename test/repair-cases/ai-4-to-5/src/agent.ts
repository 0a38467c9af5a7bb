import { generateText, jsonSchema, tool } from 'ai';
import { modelAt } from './model';

const ticketId = jsonSchema<{ id: string }>({ type: 'object', properties: { id: { type: 'string' } } });

const closeTicket = tool({
  description: 'Close a ticket',
  parameters: ticketId,
});

export async function answer(gateway: string, prompt: string) {
  const result = await generateText({ model: modelAt(gateway), tools: { closeTicket }, prompt });
  return result.finishReason;
}
