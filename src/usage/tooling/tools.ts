/** How a tool turns a string or a key of its config, or an argument, into a package. */
export interface LoadRule {
  /** The nearest key above it. On a command line that is the option's name, or `argument`. */
  under?: RegExp;
  /** The rule is for keys, and not for values. */
  keys?: true;
  /** What the text must match. A group picks the name out of it. */
  text?: RegExp;
  /** The packages that the tool tries, in order. `*` is the name. Alone, `@*` asks for a scope, and `*+` for a subpath. */
  as: string[];
  /** Only the first in a file is listed for each package. */
  once?: true;
}

/** What the naming conventions don't tell about a tool. One that follows them needs no entry. */
export interface Tool {
  /** As in `.NAMErc`, `NAME.config.js` and the manifest's field `NAME` or `NAMEConfig`. */
  name: string;
  /** The packages that read its config, where that is not the one of its name. */
  packages?: string[];
  /** The commands of its first package, where they have other names. */
  commands?: string[];
  /** Further paths of its config. */
  files?: RegExp;
  /** Further fields of a manifest that hold its config. */
  fields?: string[];
  loads?: LoadRule[];
  /** Keys below which nothing is loaded, but by a rule. */
  inert?: RegExp;
  /** Keys below which every string is a command. */
  runs?: RegExp;
  /** The configs whose modules it loads with `require()`, though it can import others. */
  requiresIn?: RegExp;
  /** It passes or fails the project's files, by rules that only running it can apply. */
  judges?: true;
  /** Its command builds or runs the project's code, also without the subcommand `build`. */
  takesCode?: true;
  /** The package that exports what it makes global in tests. */
  globalsFrom?: string;
  /** The key below which its config names plugins of the project's own, and the type that describes those. */
  ownPlugins?: { under: string; type: string; from: string };
  /** A comment in source that turns rules off. Its one group, at the end, lists them. */
  ruleComment?: RegExp;
  /** The long names of its short options that load something. */
  options?: Record<string, string>;
}

const EVERY_KEY = /^/;

const BABEL_LOADS: LoadRule[] = [
  { text: /^module:(.+)/, as: ['*'] },
  { keys: true, text: /^corejs$/, as: ['core-js'] },
  { under: /^presets$/, as: ['babel-preset-*', '*+'] },
  { under: /^plugins$/, as: ['babel-plugin-*', '*+'] },
];

const VITEST_LOADS: LoadRule[] = [
  { under: /^(?:environment|env)$/, as: ['vitest-environment-*', '*'] },
  { under: /provider$/, as: ['@vitest/coverage-*', '@vitest/browser-*', '*'] },
  { text: /^--coverage/, as: ['@vitest/coverage-v8', '@vitest/coverage-istanbul'] },
  { text: /^--ui$/, as: ['@vitest/ui'] },
];

export const TOOLS: Tool[] = [
  // Compilers and bundlers
  {
    name: 'typescript',
    commands: ['tsc'],
    files: /(?:^|\/)tsconfig(?:[.-][\w.-]+)?\.json$/,
    loads: [
      // It may include declarations by a path into `node_modules`.
      { under: /^include$/, as: [] },
      { under: /^types$/, as: ['@types/*', '*'] },
      { keys: true, text: /^importHelpers$/, as: ['tslib'] },
      { keys: true, text: /^ts-node$/, as: ['ts-node'] },
    ],
    // The module graph follows an alias to each import that it serves.
    inert: /^paths$/,
    options: { p: 'config', project: 'config' },
  },
  { name: 'jsconfig', packages: [], files: /(?:^|\/)jsconfig\.json$/, inert: /^paths$/ },
  {
    name: 'babel',
    takesCode: true,
    packages: ['@babel/core', 'babel-core'],
    loads: BABEL_LOADS,
    inert: /^parserOpts$/,
  },
  { name: 'swc', takesCode: true, packages: ['@swc/core'] },
  {
    name: 'webpack',
    takesCode: true,
    files: /(?:^|\/)webpack(?:\.[\w-]+)*\.(?:common|base|dev|development|prod|production)(?:\.\w+)?\.[cm]?[jt]s$/,
    loads: [
      { keys: true, text: /^devServer$/, as: ['webpack-dev-server'] },
      { under: /^argument$/, text: /^(?:serve|server|s)$/, as: ['webpack-dev-server'] },
      { under: /^plugins$/, as: ['babel-plugin-*', '*'] },
    ],
  },
  { name: 'rspack', takesCode: true, packages: ['@rspack/core'] },
  { name: 'rsbuild', takesCode: true, packages: ['@rsbuild/core'], commands: ['rsbuild'] },
  { name: 'rollup', takesCode: true, options: { p: 'plugin' } },
  { name: 'browserify', takesCode: true, options: { t: 'transform', g: 'transform', p: 'plugin' } },
  {
    name: 'vite',
    takesCode: true,
    loads: [{ keys: true, text: /^test$/, as: ['vitest'] }, { under: /^plugins$/, as: ['@*'] }, ...VITEST_LOADS],
  },
  ...['metro', 'esbuild', 'parcel', 'tsup', 'microbundle', 'react-scripts'].map((name): Tool => ({
    name,
    takesCode: true,
  })),
  { name: 'gulp', files: /(?:^|\/)gulpfile(?:\.\w+)?\.[cm]?[jt]s$/i },
  { name: 'grunt', files: /(?:^|\/)gruntfile\.[cm]?[jt]s$/i },
  { name: 'electron-builder', files: /(?:^|\/)electron-builder\.\w+$/, fields: ['build'] },
  { name: 'forge', packages: ['@electron-forge/cli'] },
  {
    name: 'codegen',
    packages: ['@graphql-codegen/cli'],
    commands: ['graphql-codegen'],
    files: /(?:^|\/)codegen\.(?:ya?ml|json)$|^codegen\.[cm]?[jt]s$/,
    loads: [{ under: /^(?:plugins|preset)$/, as: ['@graphql-codegen/*', '@graphql-codegen/*-preset'] }],
  },

  // Frameworks
  { name: 'angular', packages: ['@angular/cli'], commands: ['ng'], files: /(?:^|\/)angular\.json$/ },
  { name: 'nest', packages: ['@nestjs/cli'], files: /(?:^|\/)\.?nest-?cli\.json$/ },
  { name: 'vue', packages: ['@vue/cli-service'], commands: ['vue-cli-service'] },
  { name: 'svelte', packages: ['@sveltejs/kit', 'svelte', '@sveltejs/vite-plugin-svelte'], commands: ['svelte-kit'] },
  { name: 'remix', packages: ['@remix-run/dev'], commands: ['remix'] },
  { name: 'docusaurus', packages: ['@docusaurus/core'], commands: ['docusaurus'] },
  { name: 'eleventy', packages: ['@11ty/eleventy'], commands: ['eleventy'] },
  { name: 'gatsby', files: /(?:^|\/)gatsby-(?:config|node|browser|ssr)\.[cm]?[jt]sx?$/ },
  { name: 'expo', files: /^app\.(?:json|config\.[jt]s)$/ },
  { name: 'storybook', files: /(?:^|\/)\.storybook\/(?:main|preview|manager)\.\w+$/ },
  { name: 'vitepress', files: /(?:^|\/)\.vitepress\/config\.\w+$/ },
  { name: 'nx', files: /(?:^|\/)project\.json$/ },
  { name: 'drizzle', packages: ['drizzle-kit'] },
  { name: 'prisma', files: /\.prisma$/, runs: /^seed$/ },
  { name: 'ecosystem', packages: ['pm2'] },

  // Styles
  {
    name: 'postcss',
    loads: [
      { under: /^plugins$/, keys: true, as: ['*'] },
      { under: /^(?:plugins|use|syntax|stringifier)$/, as: ['*'] },
    ],
    options: { u: 'use' },
  },
  { name: 'tailwind', packages: ['tailwindcss'] },
  { name: 'uno', packages: ['unocss'] },
  { name: 'unocss' },
  { name: 'browserslist', loads: [{ text: /\bextends (\S+)/, as: ['*'] }] },

  // Linters and formatters
  {
    name: 'eslint',
    judges: true,
    loads: [
      { under: /^extends$/, as: ['eslint-config-*'] },
      { under: /^plugins?$/, as: ['eslint-plugin-*'] },
      { under: /^(?:rules|env)$/, keys: true, text: /^(.+)\//, as: ['eslint-plugin-*'], once: true },
      { under: /^import(?:-x)?\/resolver$/, keys: true, as: ['eslint-import-resolver-*'] },
      { under: /^import(?:-x)?\/resolver$/, as: ['eslint-import-resolver-*'] },
      { under: /^import(?:-x)?\/parsers$/, keys: true, as: ['*'] },
      { under: /^format$/, as: ['eslint-formatter-*'] },
    ],
    inert: /^(?:rules|settings|env)$/,
    requiresIn: /\.eslintrc|package\.json$/,
    ruleComment: /\/[/*]\s*eslint-disable(?:(?:-next)?-line)?[ \t]+([\w@][\w@/-]*(?:\s*,\s*[\w@][\w@/-]*)*)/g,
    options: { f: 'format' },
  },
  { name: 'oxlint', judges: true, inert: /^(?:rules|settings|plugins)$/ },
  { name: 'biome', judges: true, packages: ['@biomejs/biome'], inert: /^(?:linter|assist)$/ },
  { name: 'stylelint', judges: true, inert: /^rules$/ },
  { name: 'prettier', judges: true, inert: /^(?:parser|importOrder.*)$/ },
  {
    name: 'commitlint',
    packages: ['@commitlint/cli'],
    loads: [{ under: /^extends$/, as: ['commitlint-config-*', '*+', '@*'] }],
    inert: /^(?:rules|prompt)$/,
    options: { x: 'extends' },
  },

  // Test runners
  {
    name: 'jest',
    takesCode: true,
    globalsFrom: '@jest/globals',
    ownPlugins: { under: 'transform', type: 'SyncTransformer', from: '@jest/transform' },
    loads: [{ under: /^(?:testEnvironment|env)$/, as: ['jest-environment-*', '@*'] }],
  },
  {
    name: 'vitest',
    takesCode: true,
    files: /(?:^|\/)vitest\.workspace\.\w+$/,
    loads: VITEST_LOADS,
    globalsFrom: 'vitest',
  },
  { name: 'mocha', takesCode: true, files: /(?:^|\/)mocha\.opts$/, options: { R: 'reporter' } },
  {
    name: 'karma',
    takesCode: true,
    loads: [
      { under: /^browsers$/, text: /^([A-Z][a-z]+(?:JS)?|IE)/, as: ['karma-*-launcher'] },
      { under: /^(?:frameworks|reporters)$/, as: ['karma-*', 'karma-*-reporter'] },
    ],
  },
  { name: 'playwright', takesCode: true, packages: ['@playwright/test', 'playwright'], commands: ['playwright'] },
  { name: 'cypress', takesCode: true },
  { name: 'nyc', options: { i: 'require', r: 'reporter' } },

  // Hooks and releases
  { name: 'husky', runs: /^hooks$/ },
  { name: 'lint-staged', runs: EVERY_KEY },
  { name: 'nano-staged', runs: EVERY_KEY },
  { name: 'simple-git-hooks', runs: EVERY_KEY },
  { name: 'gitHooks', packages: ['yorkie'], runs: EVERY_KEY },
  { name: 'lefthook', files: /(?:^|\/)\.?lefthook(?:-local)?\.(?:ya?ml|toml|json)$/ },
  { name: 'nodemon', runs: /^(?:execMap|events)$/ },
  { name: 'npm-run-all', commands: ['run-s', 'run-p'] },
  { name: 'release', packages: ['semantic-release'] },
  { name: 'release-it', loads: [{ under: /^plugins$/, keys: true, as: ['*'] }], runs: /^hooks$/ },
  {
    name: 'changeset',
    packages: ['@changesets/cli'],
    commands: ['changeset'],
    files: /(?:^|\/)\.changeset\/config\.json$/,
  },
  { name: 'commitizen', files: /(?:^|\/)\.cz(?:rc|\.json)$/, loads: [{ under: /^path$/, as: ['*'] }] },

  // Their configs mention packages, but load none.
  ...['renovate', 'knip', 'depcheck', 'syncpack', 'taze', 'npm', 'yarn', 'apm'].map((name) => ({
    name,
    inert: EVERY_KEY,
  })),
  { name: 'ncu', packages: ['npm-check-updates'], commands: ['ncu'], inert: EVERY_KEY },
];

const BY_WORD = new Map(
  TOOLS.flatMap((tool) =>
    [tool.name, tool.name.replaceAll('-', ''), ...(tool.commands ?? [])].map((word) => [word, tool] as const),
  ),
);

/** The table's entry for a name or a command. */
export function listedTool(word: string): Tool | undefined {
  return BY_WORD.get(word);
}
