import { createOpenAI } from '@ai-sdk/openai';

export function modelAt(baseURL: string) {
  return createOpenAI({ baseURL, apiKey: 'unused' }).chat('gpt-4o-mini');
}
