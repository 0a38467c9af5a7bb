import * as YAML from 'yaml';

export function load(text: string): unknown {
  return YAML.parse(text, { merge: true, prettyErrors: true });
}

export function open(text: string) {
  return YAML.parseDocument(text);
}

export function openWithSource(text: string) {
  return YAML.parseDocument(text, { keepCstNodes: true });
}

export function countDocuments(text: string): number {
  return YAML.parseAllDocuments(text).length;
}

export function dump(value: unknown): string {
  return YAML.stringify(value, { indent: 4 });
}

export function neverFold(): void {
  YAML.scalarOptions.str.fold.lineWidth = 0;
}

export function toNode(value: string[]): unknown {
  return YAML.createNode(value);
}
