import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { BIN } from '../support/apm.ts';
import { contentsOf, pnpmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({
  lamp: {
    '1.0.0': { files: { 'index.js': 'exports.dim = () => 1;\nexports.flicker = () => 2;\n' } },
    '2.0.0': {
      files: { 'index.js': 'exports.fade = () => 1;\n', 'CHANGELOG.md': '## 2.0.0\n\n- Renamed `dim` to `fade`.\n' },
    },
  },
});

test('an agent gets the edits and the work list, is judged on its own edits, and the server then ends', async () => {
  const cwd = await pnpmProject(registry, {
    'package.json': { dependencies: { lamp: '^1.0.0' } },
    'a.js': "const lamp = require('lamp');\nlamp.dim();\n",
    'b.js': "const lamp = require('lamp');\nlamp.flicker();\n",
  });
  const before = contentsOf(cwd);
  // With no client in between, nothing but the end of its input stops the server.
  const server = spawn(process.execPath, [BIN, 'mcp', '--cwd', cwd], { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void server.kill());
  const exited = once(server, 'exit');
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  async function call(name, send = 'write') {
    const params = { name, arguments: { selections: ['lamp'] } };
    server.stdin[send](`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    return JSON.parse((await answers.next()).value).result.structuredContent;
  }
  const placesIn = ({ remaining }) => remaining.map(({ file, line }) => `${file}:${line}`);

  const preview = await call('fix');
  expect(preview).toEqual((await apm(cwd, ['fix', 'lamp', '--dry-run', '--json'])).json);
  expect(preview.files).toEqual([{ path: 'a.js', content: "const lamp = require('lamp');\nlamp.fade();\n" }]);
  expect(placesIn(preview)).toEqual(['b.js:2']);
  expect(contentsOf(cwd)).toEqual(before);

  writeFiles(cwd, { 'a.js': preview.files[0].content, 'b.js': "const lamp = require('lamp');\nlamp.invented();\n" });
  const wrong = await call('recheck');
  expect(wrong.result).not.toBe('fixed');
  expect(placesIn(wrong)).toEqual(['b.js:2']);

  writeFiles(cwd, { 'b.js': preview.files[0].content });
  expect(await call('recheck', 'end')).toMatchObject({ result: 'fixed', remaining: [] });
  expect(await exited).toEqual([0, null]);
});
