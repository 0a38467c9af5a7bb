import { EventSourceParserStream } from 'eventsource-parser/stream';

export async function eventNames(response: Response) {
  const events = response.body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  const reader = events.getReader();
  const names: string[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    names.push(next.value.event ?? 'message');
  }
  return names;
}
