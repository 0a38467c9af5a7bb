import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { repository } from './repository.js';

// Printable ASCII, and the session's own glyphs. Each is one code unit, one grapheme and one column wide.
const SIMPLE = String.raw`\u0020-\u007E·–…†←-↓─-╿▏▸▾○●✓✗❯⠀-⣿`;

/** For each file of a dependency, the exact texts to replace. */
const REPLACEMENTS = {
  // Ink hooks exit with an older signal-exit, and unhooking that also drops apm's hooks, which remove staging folders.
  'ink/build/ink.js': [['signalExit(this.unmount, { alwaysLast: false })', 'noop']],
  // A script can't await at its top level. Ink does so only for its devtools, and Yoga for its inlined WebAssembly.
  'ink/build/reconciler.js': [
    ["await import('./devtools.js');", ''],
    ['await loadPackageJson()', '{}'],
  ],
  'yoga-layout/dist/src/index.js': [['await loadYoga()', 'loadYoga()']],
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': [
    [
      'if(h.instantiateWasm)try{',
      'return a(new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(H.slice(37),"base64")),d));if(h.instantiateWasm)try{',
    ],
    ['return loadYoga.ready', 'return h'],
  ],
  // The compiler's client is bundled, and the compiler is not. It must still be looked for from its own package.
  'typescript/lib/getExePath.js': [
    [
      'path.dirname(url.fileURLToPath(import.meta.url))',
      "path.join(module.createRequire(import.meta.url).resolve('typescript/package.json'), '../lib')",
    ],
  ],
  // Parsing the emoji pattern is slow, and so is starting a segmenter. Simple text needs neither.
  'slice-ansi/tokenize-ansi.js': [
    ["const GRAPHEME_SEGMENTER = new Intl.Segmenter(undefined, {granularity: 'grapheme'});", 'let segmenter;'],
    ['GRAPHEME_SEGMENTER.segment(', '(segmenter ??= new Intl.Segmenter()).segment('],
  ],
  'string-width/index.js': [
    [String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`, 'let rgiEmojiRegex;'],
    ['rgiEmojiRegex.test(', String.raw`(rgiEmojiRegex ??= new RegExp('^\\p{RGI_Emoji}$', 'v')).test(`],
    ['const segmenter = new Intl.Segmenter();', 'let segmenter;'],
    ['segmenter.segment(', '(segmenter ??= new Intl.Segmenter()).segment('],
    [String.raw`/^[\u0020-\u007E]*$/`, `/^[${SIMPLE}]*$/`],
  ],
};

/** Bundle-time changes to dependencies. */
export const patches = {
  name: 'patches',
  setup(build) {
    build.onLoad({ filter: /.*/, namespace: 'empty' }, () => ({ contents: 'export default {}' }));

    // pacote uses these to run a package's scripts and to verify provenance. apm does neither.
    build.onResolve({ filter: /^(@npmcli\/run-script|sigstore)$/ }, ({ path }) => ({ path, namespace: 'empty' }));

    // npm's settings library uses these to look for a workspace root, which apm has already found.
    build.onResolve({ filter: /^@npmcli\/(package-json|map-workspaces)$/ }, ({ path, importer }) =>
      importer.includes(join('@npmcli', 'config')) ? { path, namespace: 'empty' } : undefined,
    );

    // Half a megabyte of character tables, for a way to read a body that apm never uses.
    build.onResolve({ filter: /^iconv-lite$/ }, ({ path }) => ({ path, namespace: 'empty' }));

    // apm has a cache of its own, and gives the HTTP client no folder for one.
    build.onResolve({ filter: /^cacache$/ }, ({ path, importer }) =>
      importer.includes('make-fetch-happen') ? { path, namespace: 'empty' } : undefined,
    );

    // The exit hook of atomic writes sends each signal again, which would kill an apply before it has rolled back.
    build.onResolve({ filter: /^when-exit$/ }, ({ path }) => ({ path, namespace: 'exit-hook' }));
    build.onLoad({ filter: /.*/, namespace: 'exit-hook' }, () => ({
      contents: "export { onExit as default } from 'signal-exit'",
      resolveDir: repository,
    }));

    build.onResolve({ filter: /^\.\/output\.js$/ }, ({ importer }) =>
      importer.includes(join('ink', 'build'))
        ? { path: join(repository, 'src/tui/terminal/ink-output.ts') }
        : undefined,
    );

    // wrap-ansi brings an older copy. With one, wrapping and drawing also agree on every width.
    build.onResolve({ filter: /^string-width$/ }, ({ path, importer, kind }) =>
      importer.includes(`${sep}wrap-ansi${sep}`) ? build.resolve(path, { kind, resolveDir: repository }) : undefined,
    );

    for (const [file, replacements] of Object.entries(REPLACEMENTS)) {
      const filter = new RegExp(`node_modules/${file}$`.replaceAll('/', String.raw`[\\/]`));
      build.onLoad({ filter }, ({ path }) => ({ contents: replaced(path, replacements) }));
    }
  },
};

function replaced(path, replacements) {
  return replacements.reduce(
    (text, [before, after]) => {
      if (!text.includes(before)) throw new Error(`${path} no longer has ${before}: update bin/dev/patches.js.`);
      return text.replaceAll(before, () => after);
    },
    readFileSync(path, 'utf8'),
  );
}
