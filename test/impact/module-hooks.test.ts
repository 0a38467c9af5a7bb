import { expect, test } from 'vitest';
import { upgradeOf } from './checking.ts';
import { code } from './moving.ts';

const HOOK = 'Module.prototype._compile = (text) => new vm.Script(Module.wrap(text));';
const WRAPPER = 'const own = Module.prototype._compile; Module.prototype._compile = (text) => own(text);';
const SYNC = { '.': { 'module-sync': './sync.mjs', default: './index.js' } };

test.each([
  ['compiles scripts itself', HOOK, SYNC, { tool: '1' }, 'unloadable-dependency'],
  ["hands the text on to Node's compiler", WRAPPER, SYNC, { tool: '1' }, 'all-checked'],
  ['is given CommonJS', HOOK, './index.js', { tool: '1' }, 'all-checked'],
  ['does not load the package', HOOK, SYNC, {}, 'all-checked'],
])("a plugin's new dependency, where the tool %s", async (_, hook, exports, peerDependencies, reason) => {
  const plugin = (dependencies) => ({ ...code('exports.go = () => 1;'), dependencies, peerDependencies });
  const others = {
    tool: {
      '1.0.0': { bin: { tool: 'cli.js' }, dependencies: { cache: '1.0.0' }, files: { 'cli.js': "require('cache');" } },
    },
    cache: { '1.0.0': code(hook) },
    dual: { '1.0.0': { exports, files: { 'index.js': '', 'sync.mjs': 'export {};' } } },
  };
  const files = { 'package.json': { devDependencies: { tool: '1.0.0' } }, 'a.js': "require('kit').go();" };
  const { run } = await upgradeOf(plugin({}), plugin({ dual: '1.0.0' }), files, others);
  expect((await run()).verdicts).toMatchObject([{ reasons: [{ code: reason }] }]);
});
