export { isRelative, packageNameOf } from '../modules/specifiers.ts';

/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** One place where a file uses something that another module exports. */
export interface ExportUse extends Position {
  /** The exported name, `default`, or `*`. */
  symbol: string;
  /** The members read from it: `['info']` for `Modal.info`. */
  memberPath: string[];
  /** It stands in a component's markup, which takes the name from its script. */
  inMarkup?: true;
  /** The module is loaded in a way that no detector follows, so this use can't be checked. */
  isUnfollowed?: true;
}

/** One import, re-export or `require`, located at its specifier. */
export interface ModuleReference extends Position {
  specifier: string;
  /** `dynamic`: by `import()`, or by a `require` inside a function that is not called at once. */
  loading: 'static' | 'dynamic' | 'types';
  syntax: 'import' | 'require';
  /** The exports that an import or re-export statement names, whether or not the file then uses them. */
  named: (Position & { symbol: string })[];
  uses: ExportUse[];
  /** Each name that it imports is used, and only as a type. By default the compiler drops such an import. */
  onlyAsTypes?: true;
}

/** A module that is loaded in a way that no detector follows. Of a computed specifier, only the start is known. */
export interface UnfollowedLoad extends Position {
  specifier: string;
}

/** What one file's syntax says about the modules that it loads. */
export interface ModuleReferences {
  /** In source order. */
  references: ModuleReference[];
  /** Each `import()` or `require` whose specifier is only known at run time. */
  computed: Position[];
  unfollowed?: UnfollowedLoad[];
  /** The first JSX element, for which a compiler imports a runtime. */
  jsx?: Position;
  /** Why the file did not parse. The lists then hold what could still be read. */
  failure: string | null;
}
