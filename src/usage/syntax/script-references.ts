import type { ExportNamedDeclaration, ImportDeclaration, Node, Program } from '@babel/types';
import { groupBy } from '../../host/collections.ts';
import type { MarkupName } from '../markup.ts';
import type { ModuleReference, ModuleReferences } from '../module-references.ts';
import { isRequireCall } from './require-calls.ts';
import { Scopes } from './scopes.ts';
import { type Path, closest, constantText, isCalledAtOnce, isFunction, keyName, positionOf, walk } from './tree.ts';
import { isTypeOnly, isUsedOnlyAsTypes } from './type-imports.ts';
import { unfollowedLoadsAt } from './unfollowed-loads.ts';
import { UseTracer } from './use-tracer.ts';

type Specifier = (ImportDeclaration | ExportNamedDeclaration)['specifiers'][number];

/** A piece of syntax that loads a module. */
interface Load extends Pick<ModuleReference, 'loading' | 'syntax'> {
  source: Node;
  specifiers?: Specifier[];
  onlyAsTypes?: boolean;
  trace(tracer: UseTracer): void;
}

const MAY_LOAD = new Set([
  'ImportDeclaration',
  'ExportNamedDeclaration',
  'ExportAllDeclaration',
  'TSExternalModuleReference',
  'TSImportType',
  'ImportExpression',
  'CallExpression',
]);

export function referencesInScript(program: Program, markup: MarkupName[]): Omit<ModuleReferences, 'failure'> {
  const scopes = new Scopes();
  const candidates: Path[] = [];
  let firstJsx: Node | undefined;
  walk(program, (path) => {
    scopes.add(path);
    const { type, start } = path.node;
    if ((type === 'JSXElement' || type === 'JSXFragment') && (start ?? 0) < (firstJsx?.start ?? Infinity))
      firstJsx = path.node;
    if (MAY_LOAD.has(path.node.type)) candidates.push(path);
  });

  const markupByName = groupBy(markup, ({ name }) => name);
  const found: Omit<ModuleReferences, 'failure'> = {
    references: [],
    computed: [],
    unfollowed: candidates.flatMap((path) => unfollowedLoadsAt(path, scopes)),
    jsx: firstJsx && positionOf(firstJsx),
  };
  for (const { source, loading, syntax, specifiers = [], onlyAsTypes, trace } of candidates.flatMap(
    (path) => loadAt(path, scopes) ?? [],
  )) {
    const specifier = constantText(source);
    if (specifier === null) {
      found.computed.push(positionOf(source));
      continue;
    }
    const tracer = new UseTracer(scopes, markupByName);
    trace(tracer);
    const named = specifiers.flatMap((entry) =>
      exportNamedBy(entry).map((symbol) => ({ symbol, ...positionOf(entry) })),
    );
    found.references.push({
      specifier,
      loading,
      syntax,
      ...positionOf(source),
      named,
      uses: tracer.uses,
      ...(onlyAsTypes && { onlyAsTypes }),
    });
  }
  return found;
}

function loadAt(path: Path, scopes: Scopes): Load | null {
  const { node } = path;
  const at = positionOf(node);
  switch (node.type) {
    case 'ImportDeclaration': {
      const load = statement(node, node.source, node.specifiers, (tracer) => {
        for (const entry of node.specifiers) tracer.fromName(entry.local, path, exportNamedBy(entry));
      });
      return { ...load, onlyAsTypes: load.loading === 'static' && isUsedOnlyAsTypes(node, path, scopes) };
    }
    case 'ExportNamedDeclaration':
      if (!node.source) return null;
      return statement(node, node.source, node.specifiers, (tracer) => {
        for (const entry of node.specifiers) tracer.record({ names: exportNamedBy(entry), at: positionOf(entry) });
      });
    case 'ExportAllDeclaration':
      return statement(node, node.source, [], (tracer) => tracer.record({ names: [], at }));
    case 'TSExternalModuleReference': {
      const loading = isTypeOnly(path.parent?.node) ? 'types' : 'static';
      return { source: node.expression, loading, syntax: 'require', trace: (tracer) => tracer.fromLoad(path) };
    }
    case 'TSImportType': {
      const trace: Load['trace'] = (tracer) => tracer.record({ names: namesIn(node.qualifier), at });
      return { source: node.argument, loading: 'types', syntax: 'import', trace };
    }
    case 'ImportExpression':
      return {
        source: node.source,
        loading: 'dynamic',
        syntax: 'import',
        trace: (tracer) => traceImport(tracer, path),
      };
    case 'CallExpression': {
      const [source] = node.arguments;
      if (!source || !isRequireCall(node, path, scopes)) return null;
      const loading = closest(path, (outer) => isFunction(outer.node) && !isCalledAtOnce(outer)) ? 'dynamic' : 'static';
      return { source, loading, syntax: 'require', trace: (tracer) => tracer.fromLoad(path) };
    }
    default:
      return null;
  }
}

function statement(node: Node, source: Node, specifiers: Specifier[], trace: Load['trace']): Load {
  const isTypes = isTypeOnly(node) || (specifiers.length > 0 && specifiers.every(isTypeOnly));
  return { source, specifiers, loading: isTypes ? 'types' : 'static', syntax: 'import', trace };
}

/** An `import()` is one use of the whole module, and the exports that are then read from it are uses too. */
function traceImport(tracer: UseTracer, path: Path): void {
  tracer.fromPromise(path);
  const named = tracer.uses.splice(0).filter(({ symbol }) => symbol !== '*');
  tracer.record({ names: [], at: positionOf(path.node) });
  for (const use of named) tracer.uses.push(use);
}

/** The one export that a specifier names, or none for a namespace. */
function exportNamedBy(specifier: Specifier): string[] {
  switch (specifier.type) {
    case 'ImportSpecifier':
      return namesIn(specifier.imported);
    case 'ExportSpecifier':
      return namesIn(specifier.local);
    case 'ImportDefaultSpecifier':
    case 'ExportDefaultSpecifier':
      return ['default'];
    default:
      return [];
  }
}

function namesIn(node: Node | null | undefined): string[] {
  if (node?.type === 'TSQualifiedName') return [...namesIn(node.left), node.right.name];
  const name = node ? keyName(node) : null;
  return name === null ? [] : [name];
}
