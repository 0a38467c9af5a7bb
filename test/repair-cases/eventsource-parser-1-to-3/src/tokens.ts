import { createParser, type ParsedEvent, type ReconnectInterval } from 'eventsource-parser';

export function joinTokens(chunks: string[]) {
  let text = '';
  function onParse(event: ParsedEvent | ReconnectInterval) {
    if (event.type === 'event' && event.data !== '[DONE]') text += JSON.parse(event.data).token;
  }
  const parser = createParser(onParse);
  for (const chunk of chunks) parser.feed(chunk);
  parser.reset();
  return text;
}
