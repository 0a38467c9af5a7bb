import type { ChatCompletionRequestMessage } from 'openai';

export function conversation(question: string): ChatCompletionRequestMessage[] {
  return [
    { role: 'system', content: 'Answer briefly.' },
    { role: 'user', content: question },
  ];
}

export const shorten = (question: string): string => question.trim().slice(0, 10);
