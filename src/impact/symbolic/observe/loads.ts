import type { Node } from '@babel/types';
import type { Machine } from '../machine.ts';
import type { Found, Loaded } from '../modules.ts';
import type { Scope } from '../scope.ts';
import { Shape, Thrown, Unknown, type Value } from '../values.ts';
import type { LoadObservation } from './observations.ts';
import { targetPackageOf } from './origins.ts';

type Request = Pick<LoadObservation, 'node' | 'source' | 'target' | 'name' | 'loader'>;

export function observeLoad(m: Machine, request: Request, found: Found, open: () => Loaded): Loaded {
  const { kind } = found;
  const loaded = kind === 'source' ? found.source : undefined;
  const fault = kind === 'no-package' || kind === 'no-file' || kind === 'not-exported' ? kind : undefined;
  const isGuarded = m.inTry.project;
  const result = open();
  const thrown =
    kind === 'source' && found.refusal ? new Thrown(found.refusal) : loaded && m.observer.stubs.get(loaded);
  const worked = !fault && !thrown;
  m.observer.loads.set(request.node, { isGuarded, fault, loaded, value: result.value, thrown, worked, ...request });
  if (!(result.value instanceof Unknown) || !loaded || thrown) return result;
  const origin = { target: request.target, label: request.name, isParameter: false };
  return { value: new Unknown({ origin }), isEsm: result.isEsm };
}

/** A default import that is the module itself. */
export function observeWholeModule({ observer }: Machine, node: Node, { source }: Scope, value: Value): void {
  const target = value instanceof Shape ? targetPackageOf(value) : undefined;
  if (target === undefined) return;
  const found = { owner: value, value, worked: true, references: [], failures: [] };
  observer.members.set(node, { node, source, target, name: 'default', role: 'bound', ...found });
}
