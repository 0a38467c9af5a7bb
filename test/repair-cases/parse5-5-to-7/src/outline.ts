import * as parse5 from 'parse5';

export function tidy(html: string): string {
  return parse5.serialize(parse5.parseFragment(html));
}

export function topLevelCount(html: string): number {
  const fragment = parse5.parseFragment(html) as parse5.DefaultTreeDocumentFragment;
  return fragment.childNodes.length;
}

export function tagOf(node: parse5.DefaultTreeElement): string {
  return node.tagName.toUpperCase();
}

export function attributeNames(attributes: parse5.Attribute[]): string[] {
  return attributes.map((attribute) => attribute.name);
}
