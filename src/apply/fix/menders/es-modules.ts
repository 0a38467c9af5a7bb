import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, closest, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { destinationsOf } from '../evidence/destinations.ts';
import { type Taken, loadsIn } from '../syntax/loads.ts';
import { removal } from '../syntax/move-taken.ts';
import { braced, itemText } from '../syntax/rename-taken.ts';
import { wrapping } from '../syntax/rewriting.ts';
import {
  type Splice,
  endOf,
  indentAt,
  inserting,
  lineBreakOf,
  replacing,
  startOf,
  textOf,
} from '../syntax/source-file.ts';
import { CONTINUES_LINE } from '../syntax/surroundings.ts';
import { canAwait } from '../syntax/timing.ts';
import { isAt, isWritten } from '../syntax/uses.ts';
import { adjustedFor, membersRead } from './modules.ts';
import { successorsOf } from './names.ts';
import { type Draft, type Spot, linesAt } from './spot.ts';

/** Replaces the `require` of an ES module with `await import()` at each use, if every use is allowed to await. */
export function importLater(spot: Spot): Draft[] {
  const { file, versions, sites } = spot;
  const lines = sites.map(({ line }) => line);
  return loadsIn(file).flatMap((load): Draft[] => {
    const { statement, value, taken, source, specifier } = load;
    const isOwn = versions && packageNameOf(specifier) === versions.name && taken.some((one) => isAt(load, one, lines));
    if (!isOwn || load.kind === 'export' || value?.node.type === 'AwaitExpression') return [];
    const subpath = `.${specifier.slice(versions.name.length)}`;
    const entry = versions.after.entry(subpath);
    if (!entry?.isEsModule || (load.kind === 'import' && spot.change.kind !== 'module-format')) return [];
    const homes = taken.map((each) => {
      const [{ name }, members] = [each, membersRead(each)];
      if (
        name === '*'
          ? members.length > 0 && (!entry.names.has('default') || members.every((one) => entry.names.has(one)))
          : entry?.names.has(name)
      )
        return name;
      const change = { kind: 'export-removed', name, module: specifier } as const;
      const successors = name === '*' || name === 'default' ? [] : successorsOf({ ...spot, change, name });
      return destinationsOf({ subpath, name }, versions, successors, members).find(
        (one) => one.subpath === subpath && !one.doubt,
      )?.name;
    });
    if (!homes.every((name) => name !== undefined)) return [];
    const loading = `await import(${textOf(file, source)})`;
    const references = taken.flatMap((one) => one.references);
    const draft = {
      reloads: specifier,
      lines: linesAt(spot, statement.node, ...references.map(({ node }) => node)),
      evidence: [`${specifier} is now an ES module, and each function that uses it can await its import`],
    };
    const adjusted = taken.map((one, index) =>
      adjustedFor(spot, one, subpath, { subpath, name: homes[index] ?? '', evidence: '' }, versions),
    );
    const done = (splices: Splice[]): Draft[] => [
      {
        ...draft,
        splices: [...splices, ...adjusted.flatMap((one) => one.splices ?? [])],
        imports: adjusted.flatMap((one) => one.imports ?? []),
        doubt: adjusted.find(({ doubt }) => doubt)?.doubt,
      },
    ];
    const patternOf = (some: Taken[]): string => {
      const items = some.map((one) =>
        itemText(
          { ...load, kind: 'require' },
          homes[taken.indexOf(one)] ?? '',
          one.local ? textOf(file, one.local) : one.name,
        ),
      );
      return homes[0] === '*' && some[0]?.local ? textOf(file, some[0].local) : braced(file, items.join(', '));
    };

    const [first] = taken;
    if (value && first && canAwait(file, value)) {
      const isRebound = first.form === 'bare' && homes[0] !== '*';
      if (first.form === 'inline' && homes[0] !== '*') return done([replacing(value.node, `(${loading}).${homes[0]}`)]);
      if (first.form !== 'bare' && taken.some(({ name }, index) => name !== homes[index])) return [];
      return done([
        ...wrapping(value, '').slice(0, 1),
        ...(isRebound ? [replacing(first.node, patternOf(taken))] : []),
        replacing(value.node, loading),
        ...wrapping(value, '').slice(1),
      ]);
    }
    const isAlone = statement.node.type !== 'VariableDeclaration' || statement.node.declarations.length === 1;
    const users = new Set(references.map(awaitingAround));
    if (
      !isAlone ||
      statement.key !== 'body' ||
      references.length === 0 ||
      file.paths.some(
        (one) => isWritten(one) && taken.some(({ local }) => local && keyName(local) === keyName(one.node)),
      ) ||
      taken.some(({ local }) => !local) ||
      !/\.[cm]?[jt]sx?$/.test(file.path)
    )
      return [];
    const end = textOf(file, statement.node).endsWith(';') ? ';' : '';
    const added = [...users].map((user): Splice[] | null => {
      const body = user && 'body' in user.node ? (user.node.body as Path['node']) : null;
      if (!body) return null;
      const needed = taken.filter((one) => one.references.some((reference) => awaitingAround(reference) === user));
      // At the top, the wait comes between no two steps of the function.
      const top = body.type === 'BlockStatement' ? body.body[0] : null;
      const line = `const ${patternOf(needed)} = ${loading}${top && CONTINUES_LINE.test(textOf(file, top)) ? ';' : end}`;
      const start = Number(body.extra?.parenStart ?? startOf(body));
      if (!top)
        return [
          inserting(start, `{ ${line.replace(/;?$/, ';')} return `),
          inserting(endOf(user?.node ?? body), `${end} }`),
        ];
      const at = startOf(top);
      const isFirstOnLine = /\n[ \t]*$/.test(file.text.slice(0, at));
      return [
        inserting(at, isFirstOnLine ? line + lineBreakOf(file) + indentAt(file, at) : `${line.replace(/;?$/, ';')} `),
      ];
    });
    return added.includes(null) ? [] : done([removal(file, statement.node), ...added.flatMap((one) => one ?? [])]);
  });
}

/** The innermost async function whose body holds a reference to a value. */
function awaitingAround(reference: Path): Path | null {
  if (/^TS(?!As|NonNull|Satisfies)/.test(reference.parent?.node.type ?? '')) return null;
  const isBody = ({ key, parent }: Path): boolean =>
    key === 'body' &&
    parent !== null &&
    isFunction(parent.node) &&
    'async' in parent.node &&
    parent.node.async === true;
  return closest(reference, isBody)?.parent ?? null;
}
