import { SourceMapGenerator } from 'source-map';

export function shiftedMap(source: string, text: string, bannerLines: number): string {
  const generator = new SourceMapGenerator({ file: 'bundle.js' });
  text.split('\n').forEach((_, index) => {
    const original = { line: index + 1, column: 0 };
    generator.addMapping({ source, original, generated: { line: original.line + bannerLines, column: 0 } });
  });
  return generator.toString();
}
