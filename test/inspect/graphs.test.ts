import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dominatorTree } from '../../src/inspect/costs/dominators.ts';
import { deferredFiles } from '../../src/inspect/trace/deferred-files.ts';
import { why } from '../../src/library/inspect.ts';
import { makeProject } from '../support/project.ts';

function reached(start, next) {
  const found = new Set([start]);
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}

test('a node dominates exactly what removing it cuts off', () => {
  const graphs = fc.array(fc.array(fc.nat(9), { maxLength: 3 }), { minLength: 10, maxLength: 10 });
  const property = fc.property(graphs, fc.integer({ min: 1, max: 9 }), (graph, removed) => {
    const all = reached(0, (node) => graph[node]);
    fc.pre(all.has(removed));
    const kept = reached(0, (node) => graph[node].filter((other) => other !== removed));
    const tree = dominatorTree(0, (node) => graph[node]);
    expect(reached(removed, (node) => tree.get(node) ?? [])).toEqual(
      new Set([...all].filter((node) => !kept.has(node))),
    );
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ['a lazy route and its module', { main: ['~page', 'shared'], page: ['widget', 'shared'] }, ['page', 'widget']],
  ['a file loaded both ways', { main: ['~page'], other: ['page'] }, []],
  ['an entry that its lazy route loads again', { a: ['main'], page: ['a'], main: ['~page'] }, ['a', 'page']],
])('deferred files: %s', (_, files, deferred) => {
  const loads = Object.entries(files).map(([file, targets]) => [
    file,
    targets.map((to) => ({ to: to.replace('~', ''), isStatic: !to.startsWith('~') })),
  ]);
  expect([...deferredFiles(new Map(loads))].sort()).toEqual(deferred);
});

test('of exponentially many chains, with a cycle, each direct dependency still gets one', async () => {
  const layer = (depth) =>
    depth === 30 ? { end: '1.0.0', a0: '1.0.0' } : { [`a${depth}`]: '1.0.0', [`b${depth}`]: '1.0.0' };
  const packages = Array.from({ length: 30 }).flatMap((_, depth) =>
    Object.keys(layer(depth)).map((name) => [
      `node_modules/${name}`,
      { version: '1.0.0', dependencies: layer(depth + 1) },
    ]),
  );
  const manifest = { dependencies: layer(0) };
  const lock = {
    lockfileVersion: 3,
    packages: { '': manifest, 'node_modules/end': { version: '1.0.0' }, ...Object.fromEntries(packages) },
  };
  const { chains, truncated } = await why('end', {
    cwd: makeProject({ 'package.json': manifest, 'package-lock.json': lock }),
    limit: 10,
  });
  expect([truncated, chains.length]).toEqual([true, 10]);
  expect(new Set(chains.map((chain) => chain[1]))).toEqual(new Set(['a0@1.0.0', 'b0@1.0.0']));
});
