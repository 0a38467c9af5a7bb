import type { Node } from '@babel/types';
import { closest, isFunction, walk } from '../../usage/syntax/tree.ts';
import type { ModuleHost } from '../symbolic/modules.ts';
import type { Place } from '../symbolic/observe/observations.ts';
import type { Source } from '../symbolic/scope.ts';

/** The first `await` outside a function in an ES module, or in anything that it imports. */
export function topLevelAwaitIn(host: ModuleHost, entry: Source): Place | undefined {
  const sources = new Set([entry]);
  for (const source of sources) {
    const node = source.text.includes('await') ? awaitIn(source) : undefined;
    if (node) return { node, source };
    for (const statement of source.program.body) {
      const found = 'source' in statement && statement.source && host.find(source, statement.source.value, 'import');
      if (found && found.kind === 'source' && found.source.loader === 'import') sources.add(found.source);
    }
  }
  return undefined;
}

function awaitIn({ program }: Source): Node | undefined {
  let found: Node | undefined;
  walk(program, (path) => {
    const { node } = path;
    const waits =
      node.type === 'AwaitExpression' ||
      (node.type === 'ForOfStatement' && node.await) ||
      (node.type === 'VariableDeclaration' && node.kind === 'await using');
    if (waits && !closest(path, (outer) => isFunction(outer.node))) found = node;
  });
  return found;
}
