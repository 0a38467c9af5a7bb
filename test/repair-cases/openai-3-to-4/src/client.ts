import {
  Configuration,
  OpenAIApi,
} from 'openai';

export function makeClient(apiKey: string): object {
  return new OpenAIApi(new Configuration({ apiKey }));
}
