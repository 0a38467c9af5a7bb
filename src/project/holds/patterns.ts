export type Matcher = (text: string) => boolean;

/** A rule of another tool that apm can't follow. Its message is a clause. */
export class UnreadableRule extends Error {}

/** Only `*` is special, and it crosses the `/` of a scope. */
export function wildcard(pattern: string): Matcher {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return (text) => text === pattern;
  return (text) => {
    let position = first.length;
    for (const part of parts) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
  };
}

/** For a pattern written as `/…/flags`, and otherwise null. */
export function slashedRegex(pattern: string): Matcher | null {
  const [, source, flags = ''] = /^\/(.*)\/([a-z]*)$/s.exec(pattern) ?? [];
  return source === undefined ? null : regex(source, flags.includes('i'));
}

function regex(source: string, ignoresCase: boolean): Matcher {
  // A repeated group that itself repeats or branches can take years to refuse a name.
  if (/[*+?|})][^(]*\)[*+{]/.test(source.replaceAll('(?:', '(')))
    throw new UnreadableRule(`the pattern ${source} could take too long to match`);
  try {
    const expression = new RegExp(source, ignoresCase ? 'i' : '');
    return (text) => expression.test(text);
  } catch {
    throw new UnreadableRule(`${source} is not a regular expression`);
  }
}
