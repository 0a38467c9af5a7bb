import type { Scene } from './scene.ts';

const GLOB = "const glob = (path) => [path, 'a.log'];\n";

/** Calls whose pattern of paths is no longer expanded. */
export const patterns: Record<string, Scene> = {
  'pattern-no-longer-expanded': {
    before: {
      js: `${GLOB}module.exports = function remove(path, options = {}) { return options.literal ? [path] : glob(path); };`,
    },
    after: {
      js: `${GLOB}exports.remove = function remove(path, options = {}) { if (options.glob) return glob(path); return [path]; };`,
    },
    kind: 'cjs',
    code: "const remove = require('KIT');\nconsole.log(remove('*.log'));",
    becomes: "const { remove } = require('KIT');\nconsole.log(remove('*.log', { glob: true }));",
  },
  'pattern-of-an-event': {
    before: {
      js: `${GLOB}exports.remove = (path, options) => glob(path);\nexports.on = (event, listener) => listener(event);`,
    },
    after: {
      js: `${GLOB}exports.remove = (path, options) => { if (options.glob) return glob(path); };\nexports.on = (event, listener) => listener(event);`,
    },
    kind: 'cjs',
    code: "const kit = require('KIT');\nkit.on('file.*', (event) => console.log(event));",
  },
  'callback-and-pattern-dropped': {
    before: { js: `${GLOB}exports.find = (path, callback) => { setTimeout(() => callback(null, glob(path))); };` },
    after: { js: 'exports.find = async (path) => [path];' },
    kind: 'cjs',
    code: "const { find } = require('KIT');\nfind('*.log', (error, found) => console.log(found));",
    offers: 'callbackify(',
  },
};
