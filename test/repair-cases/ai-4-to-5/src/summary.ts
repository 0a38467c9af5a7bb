import { generateText } from 'ai';
import { modelAt } from './model';

export async function summarize(gateway: string, ticket: string) {
  const { text } = await generateText({
    model: modelAt(gateway),
    system: 'Summarize the ticket in one sentence.',
    prompt: ticket,
    maxTokens: 80,
  });
  return text;
}

export async function costOf(gateway: string, prompt: string) {
  const { usage } = await generateText({ model: modelAt(gateway), prompt });
  return {
    sent: usage.promptTokens,
    received: usage.completionTokens,
  };
}
