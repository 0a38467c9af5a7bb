import { expect, test } from 'vitest';
import { instanceOf } from '../../src/managers/lock-graph.ts';
import { PUBLIC_REGISTRY } from '../../src/managers/public-registry.ts';
import { unknownSources } from '../../src/plan/lock-audit.ts';

const YARN = 'https://registry.yarnpkg.com/';

function graphWith(version, registry) {
  const lamp = instanceOf({ id: 'lamp', name: 'lamp', version, resolved: `${registry}lamp/-/lamp-${version}.tgz` });
  return { importers: new Map(), instances: new Map([['lamp', lamp]]), recordsPeers: false };
}

test.each([
  ["npm's host", "Yarn's", PUBLIC_REGISTRY, YARN, []],
  ["Yarn's host", "npm's", YARN, PUBLIC_REGISTRY, []],
  ["npm's host", 'a look-alike', PUBLIC_REGISTRY, 'https://registry.yarnpkg.com.example/', ['unknown-source']],
  ['a private host', "Yarn's", 'https://private.example/', YARN, ['unknown-source']],
])('a lock on %s, and a new package on %s', (_before, _after, locked, added, codes) => {
  const baseline = { graph: graphWith('1.0.0', locked), registry: { config: { registry: locked } } };
  expect(unknownSources(baseline, graphWith('2.0.0', added)).map(({ code }) => code)).toEqual(codes);
});

test('an unknown host is told once, however many packages it would serve', () => {
  const baseline = { graph: graphWith('1.0.0', YARN), registry: { config: { registry: YARN } } };
  const hosts = ['one', 'one', 'one', 'two'];
  const copies = hosts.map((host, major) => graphWith(`${major + 2}.0.0`, `https://${host}.example/`));
  const instances = new Map(copies.map((graph, index) => [index, graph.instances.get('lamp')]));
  expect(unknownSources(baseline, { instances }).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^lamp@2.0.0 .*one\.example.* would serve lamp@3.0.0, lamp@4.0.0\./),
    expect.stringMatching(/^lamp@5.0.0 .*two\.example/),
  ]);
});
