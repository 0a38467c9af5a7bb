import { importSummary } from '../job.ts';
import type { ErrorCause } from './error-causes.ts';

const IMPLICIT_ANY = /implicitly has/;

/** What makes two errors one finding. */
export function causeKeyOf({ kind, symbol, packages }: ErrorCause, code: number, message: string): string {
  if (kind === 'format') return `format ${packages[0]}`;
  if (kind === 'follow-on' && IMPLICIT_ANY.test(message)) return 'lost types';
  return kind === 'type' || kind === 'follow-on' ? `${code} ${symbol ?? message}` : `${kind} ${symbol}`;
}

/** What a compiler error means, in one line. `label` names the new version. */
export function summaryOf({ kind, symbol, declared }: ErrorCause, label: string, message: string): string {
  const name = `\`${symbol}\``;
  const known = kind === 'member' ? declared.before : (declared.after ?? declared.before);
  const owned = known?.owner ? `\`${known.owner}.${symbol}\`` : name;
  switch (kind) {
    case 'module':
      return importSummary(label, String(symbol));
    case 'format':
      return `${label} is an ES module, and this code compiles to require()`;
    case 'untyped':
      return `${label} has no types for ${name}`;
    case 'export':
      return symbol === 'default' ? `${label} no longer has a default export` : `${label} no longer exports ${name}`;
    case 'member':
      // Where the member was never the package's, it is the value that has changed.
      return known ? `${label} no longer has ${owned}` : `With ${label}, the type of this value has no ${name}`;
    case 'option':
      return `${label} no longer takes the option ${name}`;
    case 'global':
      return `${label} no longer declares the global ${name}`;
    case 'call':
      return `With ${label}, ${symbol === null ? 'this value' : owned} can't be called this way`;
    default: {
      if (IMPLICIT_ANY.test(message)) return `With ${label}, values here lose their types`;
      if (symbol === null || symbol === 'default' || symbol.startsWith('__')) return `With ${label}: ${message}`;
      const isUnchanged = declared.before !== undefined && declared.before.text === declared.after?.text;
      return isUnchanged ? `With ${label}, this no longer fits ${owned}` : `${label} changes the type of ${owned}`;
    }
  }
}
