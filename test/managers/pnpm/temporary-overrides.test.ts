import { expect, test } from 'vitest';
import { MarkedPins } from '../../../src/managers/marked-pins.ts';
import { graphOf } from '../../../src/managers/pnpm/graph.ts';
import { holdingOverrides } from '../../../src/managers/pnpm/temporary-overrides.ts';

/** A lock in which every dependency of one package is at this version. */
function graphAt(version) {
  const dependencies = { drifted: version, nick: `real@${version}`, chosen: version, shared: version, peer: version };
  const leaves = ['drifted', 'real', 'chosen', 'shared', 'peer'].map((name) => [`${name}@${version}`, {}]);
  const snapshots = {
    'crate@1.0.0': { dependencies: { ...dependencies, same: '1.0.0' } },
    'same@1.0.0': {},
    ...Object.fromEntries(leaves),
  };
  return graphOf({ packages: { 'crate@1.0.0': { peerDependencies: { peer: '*' } } }, snapshots }, new Map());
}

test('an edge that moved unasked is held, and a target, a follower and a peer are not', () => {
  const before = graphAt('1.0.0');
  const moves = {
    direct: [{ name: 'shared', role: 'declaration', workspaces: ['.'] }],
    transitive: [{ parents: [{ parent: before.instances.get('crate@1.0.0'), name: 'chosen' }] }],
  };
  expect(holdingOverrides(before, graphAt('1.1.0'), moves, new MarkedPins())).toEqual({
    'crate@1.0.0>drifted': '1.0.0+apm.0',
    'crate@1.0.0>nick': 'npm:real@1.0.0+apm.1',
  });
});
