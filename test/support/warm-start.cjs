// `node warm-start.cjs PROGRAM ARGS` runs a manager. Half of a run on a tiny project goes on finding and compiling
// the manager's modules, so both are kept for the next run. V8's code is taken at exit, when it has the functions that ran.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname, isAbsolute, join } = require('node:path');
const { deserialize, serialize } = require('node:v8');
const { Script } = require('node:vm');

process.argv.splice(1, 1);
const store = join(process.env.TEST_CODE_CACHE, process.argv[1].slice(-60).replaceAll(/\W/g, '-'));
const { paths, code } = existsSync(store) ? deserialize(readFileSync(store)) : { paths: new Map(), code: new Map() };
const scripts = new Map();
const isManagers = (filename) => filename?.includes(join('managers', 'node_modules'));
const { _resolveFilename: resolve, prototype } = Module;
const compile = prototype._compile;

Module._resolveFilename = (request, parent, isMain, options) => {
  if (options?.paths || isAbsolute(request) || !isManagers(parent?.filename))
    return resolve(request, parent, isMain, options);
  const key = `${parent.path} ${request}`;
  if (!paths.has(key)) paths.set(key, resolve(request, parent, isMain, options));
  return paths.get(key);
};

prototype._compile = function (source, filename, ...rest) {
  // Restored code can't use `import()`, and an ES module is no script.
  if (!isManagers(filename) || / import\(|^export /m.test(source)) return compile.call(this, source, filename, ...rest);
  const script = new Script(Module.wrap(source.replace(/^#!/, '//')), { filename, cachedData: code.get(filename) });
  scripts.set(filename, script);
  const require = Module.createRequire(filename);
  return script.runInThisContext().call(this.exports, this.exports, require, this, filename, dirname(filename));
};

process.on('exit', () => {
  if ([...scripts.keys()].every((filename) => code.has(filename))) return;
  for (const [filename, script] of scripts) code.set(filename, script.createCachedData());
  writeFileSync(`${store}.${process.pid}`, serialize({ paths, code }));
  renameSync(`${store}.${process.pid}`, store);
});

Module.runMain();
