import { packageNameOf } from '../usage/module-references.ts';

/** The compiler's errors for a value that may be null or undefined. They are not about the call around it. */
export const MAY_BE_NULLISH = [2531, 2532, 2533, 18047, 18048, 18049];

/**
 * What differs in a target, as data. A finding's id, summary and repair are all made from it.
 *
 * - `name` is what has changed.
 * - `owner` is the package's class or function that has it.
 * - `path` is how the project writes it.
 * - `throws` is the package's own error message.
 */
export type Change =
  | { kind: 'module-unloadable'; name: string; throws?: string }
  | { kind: 'module-format'; name: string; now: 'es-module' | 'not-for-jest' | 'behind-default' | 'named-only' }
  /** `name` and `version` are the bundler's. */
  | { kind: 'bundler-refuses'; name: string; version: string }
  | { kind: 'types-missing'; name: string }
  | { kind: 'export-removed'; name: string; module: string | null; path?: string; now?: 'undetected' | 'unseen' }
  | ({
      kind: 'member-removed';
      path: string;
      now?: 'no-function' | 'other-type' | 'other-form' | 'behind-promise';
      throws?: string;
    } & Owned)
  | { kind: 'global-removed'; name: string }
  | ({ kind: 'option-removed'; now: 'refused' | 'ignored'; path?: string } & Owned)
  | { kind: 'markup-removed'; name: string; owner: string; what: 'prop' | 'event' | 'slot' }
  /** Something that the package's own compiler takes today in markup or a stylesheet. */
  | { kind: 'syntax-removed'; name: string }
  | { kind: 'assignment-refused'; name: string }
  /** With `gaveInstance`, today's function makes an object of its own type without `new`. */
  | ({ kind: 'not-callable'; now: CallFault; gaveInstance?: boolean } & Called)
  | ({ kind: 'call-throws'; statement: string; throws: string; always: boolean } & Called)
  | ({ kind: 'argument-changed'; position: number; was: string | null; now: string | null } & Called)
  /** `name` is the method that the package now calls on what the project writes as `argument`. */
  | ({ kind: 'argument-unfit'; argument: string } & Called)
  /** `name` is the project's name for a parameter of its callback. */
  | ({ kind: 'parameter-removed'; position: number } & Called)
  /**
   * With `isOfInput`, what the project passes means something else, however the call is written. `form` tells apart
   * the changes of one function. `option` switches on what was the default.
   */
  | ({ kind: 'result-changed' | 'behaviour-changed'; isOfInput?: boolean; form?: string; option?: string } & Called)
  | TypeChange
  | { kind: 'types-lost'; name: string | null }
  | { kind: 'declarations-refused'; name: null; packageName: string; version: string; needs: string | null }
  | { kind: 'compiler-error'; name: string | null; code: number; message: string; types: string[] }
  /** A bin, or with `owner` a subcommand of that bin. */
  | ({ kind: 'command-removed'; throws?: string } & Owned)
  | ({ kind: 'flag-removed'; throws?: string } & Owned)
  | { kind: 'command-fails'; name: string; statement: string; throws: string }
  | { kind: 'config-unread'; name: string }
  /** `name` is the key, with the keys above it. `value` is set where only that is refused. */
  | { kind: 'setting-refused'; name: string; value: string | null; throws?: string }
  | { kind: 'default-changed'; name: string; was: string; now: string }
  /** `name` is a package, an image or an address that has to match the target, and stays at `version`. */
  | { kind: 'left-behind'; name: string; version: string }
  /** `name` is the patch's file. */
  | { kind: 'patch-fails'; name: string }
  /** `name` is a shared config. */
  | { kind: 'rules-added'; name: string; rules: string[] }
  | { kind: 'dependency-missing'; name: string; was: 'bundled' | 'unneeded' }
  /** The package `user` imports `name` from `owner`, which does not have it. */
  | ({ kind: 'peer-lacks-export'; user: string } & Owned)
  /** `name` is a package that uses the target, and declares no range for it. */
  | { kind: 'undeclared-use'; name: string }
  /** `name` is a package that keeps an older copy of the target, and is handed an object of the new one. */
  | { kind: 'versions-mixed'; name: string }
  | { kind: 'deprecated'; name: string; tag: string; packageName: string | null }
  | { kind: 'release-note'; name: string | null; version: string | null; text: string };

export type CallFault = 'not-callable' | 'needs-new' | 'not-constructor' | 'refused';

interface Owned {
  name: string;
  owner: string | null;
}

interface Called extends Owned {
  path: string;
}

interface TypeChange {
  kind: 'type-changed';
  name: string | null;
  owner: string | null;
  /** The compiler's number for the error. */
  code: number;
  /** The property, or the number of the argument, that does not fit. */
  slot: string | null;
  /** The innermost property of that value which does not fit. */
  key?: string | undefined;
  /** Whether the declaration of `name` itself differs. */
  isRedeclared: boolean;
  /** The compiler's words, and the types that it names at the root of the mismatch. */
  message: string;
  types: string[];
}

/**
 * The fields that must be equal for two changes to be one cause. They include no wording, no position and no name that
 * only the project uses.
 */
export function identityOf(change: Change): (string | number | null)[] {
  switch (change.kind) {
    case 'module-format':
      return [change.kind, change.now, change.now === 'es-module' ? packageNameOf(change.name) : change.name];
    case 'export-removed':
      return [change.kind, change.module, change.name];
    case 'call-throws':
      return [change.kind, change.owner, change.name, change.statement];
    case 'behaviour-changed':
      return [change.kind, change.owner, change.name, ...(change.form === undefined ? [] : [change.form])];
    case 'parameter-removed':
      return [change.kind, change.owner, change.position];
    case 'argument-changed':
      return [change.kind, change.owner, change.name, change.position];
    case 'type-changed': {
      const { kind, code, owner, name, slot, isRedeclared, types } = change;
      return [kind, code, owner, name, slot, ...(isRedeclared ? [] : types)];
    }
    case 'compiler-error':
      return [change.kind, change.code, change.name, ...change.types];
    case 'command-fails':
      return [change.kind, change.name, change.statement];
    case 'setting-refused':
      return [change.kind, change.name, change.value];
    case 'declarations-refused':
      return [change.kind, change.packageName];
    case 'deprecated':
      return [change.kind, change.name, change.tag];
    case 'release-note':
      return [change.kind, change.version, change.text];
    default:
      return [change.kind, 'owner' in change ? change.owner : null, change.name];
  }
}
