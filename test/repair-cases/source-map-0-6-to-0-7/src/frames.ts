import { SourceMapConsumer, type RawSourceMap } from 'source-map';

export async function originOf(map: RawSourceMap, line: number, column: number) {
  const consumer = new SourceMapConsumer(map);
  const place = consumer.originalPositionFor({ line, column });
  return place.source + ':' + place.line;
}

export function sourceText(map: RawSourceMap, source: string) {
  return new SourceMapConsumer(map).sourceContentFor(source);
}
