import { expect, test } from 'vitest';
import { renamed, testClear } from './client-scenes.ts';

const CLIENT = 'const c = kit.create(); ';

test.each([
  "for (const m of ['ping', 'query']) c[m]();",
  "for (const m of ['query', 'ping']) c[m]();",
  `for (const m of [${"'ping', ".repeat(12)}'query']) c[m]();`,
  "['ping', 'query'].forEach((m) => c[m]());",
  "function ask(m) { return c[m](); } ask('ping'); ask('query');",
])('a name that works does not hide one that fails in: %s', async (text) => {
  expect((await renamed(CLIENT + text)).findings).toEqual(['breaking query main.js:2']);
});

testClear([
  ['each name stays', `${CLIENT}for (const m of ['ping', 'toString']) c[m]();`],
  ['each name is tested first', `${CLIENT}for (const m of ['ping', 'pong']) if (c[m]) c[m]();`],
]);
