import { shapes, signatures } from './calls.ts';
import { callSites } from './call-sites.ts';
import { forms } from './forms.ts';
import { lookalikes } from './lookalikes.ts';
import { patterns } from './patterns.ts';
import { members } from './members.ts';
import { moduleValues } from './module-values.ts';
import { moves, wrappers } from './names.ts';
import { guides, tools, types } from './others.ts';
import { overloads } from './overloads.ts';
import { places, readmes } from './places.ts';
import { recipes, spellings } from './recipes.ts';
import { SLUG, type Scene, type Version } from './scene.ts';

export const SCENES: Record<string, Scene> = {
  ...wrappers,
  ...moves,
  ...shapes,
  ...signatures,
  ...forms,
  ...callSites,
  ...members,
  ...guides,
  ...readmes,
  ...moduleValues,
  ...places,
  ...recipes,
  ...spellings,
  ...types,
  ...tools,
  ...lookalikes,
  ...patterns,
  ...overloads,
};

export const named = (text: string, name: string) => text.replaceAll('KIT', name);

function releaseOf({ js, esm, dts, notes, exports, bin, ...others }: Version, name: string) {
  const own = {
    'index.js': js ?? esm,
    'index.d.ts': dts,
    'CHANGELOG.md': notes && `## 2.0.0\n\n${notes}\n`,
    ...others,
  };
  const files = Object.entries(own).flatMap(([path, text]) => (text === undefined ? [] : [[path, named(text, name)]]));
  return {
    type: esm === undefined ? 'commonjs' : 'module',
    main: 'index.js',
    exports,
    bin,
    files: Object.fromEntries(files),
  };
}

export function pathOf(name: string, { kind }: Scene) {
  return kind === 'script' ? 'package.json' : kind.includes('.') ? named(kind, name) : `src/${name}.${kind}`;
}

const all = Object.entries(SCENES);
const VUE = 'export interface GlobalComponents {}\nexport interface ComponentPublicInstance {}';

export const PACKAGES = {
  ...Object.fromEntries(
    all.map(([name, { before, after }]) => [
      name,
      { '1.0.0': releaseOf(before, name), '2.0.0': releaseOf(after, name) },
    ]),
  ),
  vue: { '1.0.0': releaseOf({ esm: '', dts: VUE }, 'vue') },
  'slug-part': { '1.0.0': { files: { 'index.js': `exports.slug = function ${SLUG};` } } },
};

export const PROJECT = {
  ...Object.fromEntries(all.map(([name, scene]) => [pathOf(name, scene), named(scene.code, name)])),
  'package.json': {
    name: 'app',
    type: 'module',
    scripts: Object.fromEntries(
      all.flatMap(([name, { kind, code }]) => (kind === 'script' ? [[`for-${name}`, named(code, name)]] : [])),
    ),
    dependencies: Object.fromEntries([...Object.keys(SCENES), 'vue'].map((name) => [name, '1.0.0'])),
  },
  'tsconfig.json': {
    compilerOptions: { strict: true, target: 'es2022', module: 'nodenext', lib: ['es2022'], types: [] },
  },
  'src/console.d.ts': 'declare const console: { log(...values: unknown[]): void };',
};
