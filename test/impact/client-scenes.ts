import { expect, test } from 'vitest';
import { code, moved } from './moving.ts';

export const KIT = "const kit = require('kit');\n";

/** A package whose client has this method, and `ping`. */
export const clientWith = (method: string) =>
  code(`class Client { ${method}() {} ping() {} }
exports.create = () => new Client();
exports.connect = (cb) => cb(null, new Client());`);

/** Checks a project whose `kit` renames `query`. It also has `other`, which stays and so is not followed. */
export function renamed(files: object | string, method = 'query') {
  const packages = { kit: [clientWith(method), clientWith('run')], other: [code('module.exports = () => {};')] };
  return moved(packages, typeof files === 'string' ? { 'main.js': KIT + files } : files);
}

export function testClear(scenes: [name: string, files: object | string, method?: string][]) {
  test.each(scenes)('it is clear where %s', async (...[, files, method]) => {
    const { verdicts, findings } = await renamed(files, method);
    expect([verdicts.kit, findings]).toEqual(['clear', []]);
  });
}
