import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import { ApmError } from '../../host/errors.ts';
import { isPackageName, splitDescriptor } from '../../managers/specifier.ts';

export type Wish =
  | { kind: 'bare' }
  | { kind: 'version'; version: string }
  | { kind: 'range'; range: string }
  | { kind: 'tag'; tag: string };

/** `[workspace:][parent>]name[@version, tag or range]`. */
export interface Selection {
  text: string;
  workspace: string | null;
  /** Only the copies that this package loads, whoever else declares the name. */
  parent: string | null;
  name: string;
  wish: Wish;
}

export function parseSelection(text: string): Selection {
  // No name, version or tag holds a colon, so the last one ends the workspace.
  const colon = text.lastIndexOf(':');
  const [, parent = null, descriptor = ''] = /^(?:(@?[^@>]+)>)?(.*)$/s.exec(text.slice(colon + 1)) ?? [];
  const { name, rest } = splitDescriptor(descriptor);
  const wish = wishOf(rest);
  const hasProtocol = /^(?:@[^/]+\/)?[^/@]+@[\w+]+:/.test(text);
  if (colon === 0 || hasProtocol || ![name, parent ?? name].every(isPackageName) || wish === null) {
    throw new ApmError('invalid-selection', `"${text}" is not a selection.`, {
      hint: 'Write name, name@1.2.3, name@latest, name@^2.0.0 or apps/web:name@1.2.3.',
    });
  }
  return { text, workspace: colon < 0 ? null : text.slice(0, colon), parent, name, wish };
}

function wishOf(written: string | null): Wish | null {
  if (written === null) return { kind: 'bare' };
  if (written.trim() === '') return null;
  const version = valid(written.replace(/^=/, ''));
  if (version) return { kind: 'version', version };
  if (validRange(written)) return { kind: 'range', range: written };
  return /^[\w.-]+$/.test(written) ? { kind: 'tag', tag: written } : null;
}
