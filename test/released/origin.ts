import { gunzipSync, gzipSync } from 'node:zlib';
import { startRegistry, tarballOf } from '../support/registry.ts';

// The packages and the project from which the fixtures were saved. Their digests are in the fixtures, so no byte may change.

const text = (...lines: string[]) => `${lines.join('\n')}\n`;

const PACKAGES = {
  kiln: {
    '1.0.0': {
      types: 'index.d.ts',
      files: {
        'index.js': text(
          'exports.fire = (pot) => pot;',
          'exports.glaze = (pot) => pot;',
          'exports.cool = (pot) => pot;',
          'exports.stack = (pot) => pot;',
        ),
        'index.d.ts': text(
          'export function fire(pot: string): string;',
          'export function glaze(pot: string): string;',
          'export function cool(pot: string): string;',
          'export function stack(pot: string): string;',
        ),
      },
    },
    '2.0.0': {
      types: 'index.d.ts',
      engines: { node: '>=20' },
      files: {
        'index.js': text(
          'exports.bake = (pot) => pot;',
          'exports.glaze = (pot, colour) => pot + colour;',
          'exports.cool = (pot) => pot;',
          'exports.stack = (pot) => pot;',
        ),
        'index.d.ts': text(
          'export function bake(pot: string): string;',
          'export function glaze(pot: string, colour: string): string;',
          '/** @deprecated Pots cool by themselves. */',
          'export function cool(pot: string): string;',
          'export function stack(pot: string): string;',
        ),
        'CHANGELOG.md': text(
          '## 2.0.0',
          '### Breaking changes',
          '- `fire` was renamed to `bake`.',
          '- `stack` now puts the largest pot first.',
          '- The `fuel` option was removed.',
        ),
      },
    },
  },
  wheel: {
    '1.0.0': {
      files: {
        'index.js': text(
          'exports.spin = () => 1;',
          'exports.trim = () => 1;',
          'exports.centre = (options) => options.wobble;',
          'exports.weigh = (clay) => clay.length;',
          'exports.rest = (done) => done();',
        ),
        'pedal.js': text('module.exports = () => 1;'),
      },
    },
    '2.0.0': {
      exports: { '.': './index.js' },
      files: {
        'index.js': text(
          "exports.trim = () => { throw new Error('trim() is gone'); };",
          'exports.centre = (options) => options.drift;',
          'exports.weigh = (clay) => String(clay.length);',
          'exports.rest = () => Promise.resolve();',
        ),
      },
    },
  },
  clay: {
    '1.0.0': { files: { 'index.js': text('module.exports = () => 1;') } },
    '2.0.0': { type: 'module', files: { 'index.js': text('export default () => 1;') } },
  },
  sponge: {
    '1.0.0': { files: { 'index.js': text('module.exports = () => 1;') } },
    '2.0.0': { files: { 'index.js': text('exports.sponge = () => 1;') } },
  },
};

export const SELECTIONS = Object.keys(PACKAGES).map((name) => `${name}@2.0.0`);

export const PROJECT = {
  '.npmrc': 'omit-lockfile-registry-resolved=true\n',
  'package.json': {
    name: 'pottery',
    engines: { node: '>=18' },
    dependencies: { clay: '1.0.0', kiln: '1.0.0', sponge: '1.0.0', wheel: '1.0.0' },
  },
  'tsconfig.json': { compilerOptions: { strict: true, module: 'node16' }, include: ['src'] },
  'src/firing.ts': text(
    "import { cool, fire, glaze, stack } from 'kiln';",
    '',
    "export const fired = fire('jug');",
    "export const glazed = glaze('jug');",
    "export const cooled = cool('jug');",
    "export const stacked = stack('jug');",
  ),
  'throwing.js': text(
    "const wheel = require('wheel');",
    "const pedal = require('wheel/pedal');",
    "const clay = require('clay');",
    "const sponge = require('sponge');",
    '',
    'exports.spin = () => wheel.spin();',
    'exports.trim = () => wheel.trim();',
    'exports.centre = () => wheel.centre({ wobble: 1 });',
    "exports.weigh = () => wheel.weigh('lump');",
    'exports.rest = () => wheel.rest(() => pedal());',
    'exports.wet = () => sponge();',
    'exports.knead = () => clay();',
    'exports.any = (name) => wheel[name]();',
  ),
  'shaping.js': text("const wheel = require('wheel');", '', 'exports.again = () => wheel.spin();'),
};

/** Compressed bytes differ between builds of zlib, and its header names the system. */
function sameBytesEverywhere(files) {
  return gzipSync(gunzipSync(tarballOf(files)), { level: 0 }).fill(3, 9, 10);
}

export function startOriginRegistry() {
  return startRegistry(PACKAGES, { pack: sameBytesEverywhere });
}
