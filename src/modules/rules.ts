/** Who loads a module: Node's `require`, Node's `import`, or a bundler or a runner of TypeScript. */
export type Loader = 'require' | 'import' | 'bundler';

/** How one kind of tool finds the file behind a specifier. */
export interface Rules {
  /** Sets of conditions, tried in turn. With `each`, every condition that a manifest names gets its turn. */
  conditions: string[][] | 'each';
  /** What a path may leave off. */
  extensions: string[];
  /** The fields of a manifest that name a folder's file. With `browser`, that field's replacements apply too. */
  mainFields: string[];
  /** It is Node itself, which takes no `a.ts` for `a.js`, and no key of `exports` that ends in a slash. */
  isNode?: boolean;
  /** A path must name its file in full: no folder, and no extension left off. */
  isExact?: boolean;
  /** Every file that may be meant is found, such as a script and its declarations. */
  findsAll?: boolean;
  /** Only a file with one of the extensions counts, and `exports` may leave it off too. */
  isStyle?: boolean;
  /** `a` can mean `_a`, as in Sass. */
  hasPartials?: boolean;
  /** It looks for a package's files by their paths alone. */
  ignoresExports?: boolean;
}

/** Which of the versions of Node that a project runs on can `require()` an ES module. */
export type EsmSupport = 'all' | 'some' | 'none';

const NODE_EXTENSIONS = ['.js', '.json', '.node'];

export const BUNDLER: Rules = {
  conditions: [
    ['browser', 'import', 'module'],
    ['node', 'import', 'require', 'style'],
  ],
  extensions: [...NODE_EXTENSIONS, '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.vue'],
  mainFields: ['main', 'module'],
};

/** For questions about what may depend on what, whichever tool loads it. */
export const ANY_TOOL: Rules = {
  conditions: 'each',
  extensions: [...BUNDLER.extensions, '.d.ts', '.d.mts', '.d.cts'],
  mainFields: ['source', 'module', 'main', 'types', 'typings'],
  findsAll: true,
};

function styleRules(own: string[], extensions: string[]): Rules {
  const fields = [...own, 'style'];
  const conditions = [fields, [...fields, 'production', 'browser', 'import', 'require']];
  return { conditions, extensions: [...extensions, '.css'], mainFields: [...fields, 'main'], isStyle: true };
}

/** How a bundler finds what a stylesheet imports, by the sheet's language. */
export const STYLES = {
  css: styleRules([], ['.pcss', '.postcss']),
  sass: { ...styleRules(['sass'], ['.scss', '.sass']), hasPartials: true },
  less: styleRules(['less'], ['.less']),
  stylus: styleRules(['stylus', 'styl'], ['.styl']),
} satisfies Record<string, Rules>;

/**
 * Only a Node that can `require()` an ES module matches `module-sync`. If only some of the project's Nodes can, that
 * condition is tried last.
 */
export function rulesOf(loader: Loader, support: EsmSupport = 'all'): Rules {
  if (loader === 'bundler') return BUNDLER;
  const older = ['node', 'node-addons', loader];
  const newer = [...older, 'module-sync'];
  const conditions = { all: [newer], some: [older, newer], none: [older] }[support];
  return { conditions, extensions: NODE_EXTENSIONS, mainFields: ['main'], isNode: true, isExact: loader === 'import' };
}
