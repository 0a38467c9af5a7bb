import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, calleeName, closest, isFunction } from '../../../usage/syntax/tree.ts';
import { type Destination, type Versions, destinationsOf, samePathsOf, specifierOf } from '../evidence/destinations.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { splitOffFrom } from '../evidence/split-offs.ts';
import type { Imported } from '../repair.schema.ts';
import { type Load, type Taken, loadsIn } from '../syntax/loads.ts';
import { removal } from '../syntax/move-taken.ts';
import { braced, itemText } from '../syntax/rename-taken.ts';
import { wrapping } from '../syntax/rewriting.ts';
import {
  type Splice,
  endOf,
  indentAt,
  inserting,
  lineAt,
  lineBreakOf,
  replacing,
  startOf,
  textOf,
} from '../syntax/source-file.ts';
import { importsAt, isAt, membersAt } from '../syntax/uses.ts';
import { adjustedUses, canAwait } from './calls.ts';
import { successorsOf } from './names.ts';
import { type Draft, type Spot, exportedBy, linesAt } from './spot.ts';

/** Another place, or another name, to import from. What is at one load moves together. */
export async function moveImports(spot: Spot): Promise<Draft[]> {
  const drafts: Draft[] = [];
  if (spot.change.kind === 'module-format' && spot.change.now === 'es-module') return [];
  for (const load of loadsIn(spot.file)) {
    const packageName = packageNameOf(load.specifier);
    const versions =
      packageName === spot.versions?.name
        ? spot.versions
        : packageName && (await spot.clues.versionsOf(packageName, spot.file.path));
    if (versions && versions !== spot.versions) continue;
    const options = suspectsIn(spot, load).map((taken) => placesFor(spot, load, taken, versions || null));
    const ranks = Math.max(0, ...options.map((places) => places.length));
    for (let rank = 0; rank < ranks; rank++) {
      const chosen = options.flatMap((places) => places[rank] ?? places.at(-1) ?? []);
      drafts.push({
        lines: chosen.flatMap(({ lines }) => lines),
        moves: chosen.flatMap(({ moves = [] }) => moves),
        splices: chosen.flatMap(({ splices = [] }) => splices),
        imports: chosen.flatMap(({ imports = [] }) => imports),
        evidence: chosen.flatMap(({ evidence }) => evidence),
        doubt: chosen.find(({ doubt }) => doubt)?.doubt,
      });
    }
  }
  return drafts;
}

/** What a load takes that the finding can be about: the name that it gives, or else all that is at its lines. */
function suspectsIn({ sites, name, change }: Spot, load: Load): Taken[] {
  const lines = sites.map(({ line }) => line);
  const atLines = load.taken.filter((taken) => isAt(load, taken, lines));
  const named = atLines.filter((taken) => taken.name === name);
  return named.length > 0 || change.kind === 'deprecated' ? named : atLines;
}

function placesFor(spot: Spot, load: Load, taken: Taken, versions: Versions | null): Draft[] {
  const from = { specifier: load.specifier, name: taken.name };
  const lines = linesAt(spot, load.statement.node, ...taken.references.map(({ node }) => node));
  const [use] = importsAt(spot.file, spot.sites, taken.name);
  const successors =
    taken.name === spot.name && taken.name !== 'default' && !spot.change.kind.startsWith('module-')
      ? successorsOf(spot, use)
      : [];
  // A module of the project's own may pass the package's exports on.
  if (!versions)
    return successors.map(({ name, evidence, doubt }) => ({
      lines,
      moves: [{ from, to: { ...from, name } }],
      evidence: [evidence],
      doubt,
    }));
  const subpath = `.${load.specifier.slice(versions.name.length)}`;
  const isForEffect =
    taken.form === 'none' &&
    /^(?:ExpressionStatement|Program)$/.test(load.statement.parent?.node.type ?? '') &&
    !/\.(?![cm]?js$)\w+$/.test(subpath);
  // A member that the new version has nowhere is not brought back by importing its owner in another way.
  const isMember = taken.name !== spot.name && /-removed$|^call-throws$|^type-changed$/.test(spot.change.kind);
  if (isMember && (spot.change.kind === 'call-throws' || versions.after.code.named(spot.name).length === 0)) return [];
  return destinationsOf(
    { subpath, name: taken.name, isGone: spot.change.kind === 'module-unloadable' },
    versions,
    successors,
    membersRead(taken),
  ).flatMap((destination) => {
    if (isMember && destination.name === '*' && !versions.after.entry(destination.subpath)?.names.has(spot.name))
      return [];
    const adjusted = adjustedFor(spot, taken, subpath, destination, versions);
    return {
      ...adjusted,
      lines,
      moves: [{ from, to: { specifier: specifierOf(versions, destination.subpath), name: destination.name } }],
      evidence: [destination.evidence, ...adjusted.evidence],
      doubt:
        destination.doubt ??
        adjusted.doubt ??
        (isForEffect ? 'It is loaded for its effect, which another file need not have.' : undefined),
    };
  });
}

/** Empty where anything else is done with it. */
function membersRead({ references }: Taken): string[] {
  const names = references.map(({ key, parent }) => (key === 'object' && parent ? calleeName(parent.node) : null));
  return names.every((name) => name !== null) ? names : [];
}

/** Another specifier for the same file, in code, a stylesheet or a config. */
export function respecify({ file, sites, name, versions }: Spot): Draft[] {
  if (!versions || packageNameOf(name) !== versions.name) return [];
  return samePathsOf(`.${name.slice(versions.name.length)}`, versions).flatMap((subpath) =>
    sites.flatMap(({ line }) => {
      const text = specifierOf(versions, subpath);
      const { start, text: own } = lineAt(file, line);
      const at = own.indexOf(name);
      const splices = [{ start: start + at, end: start + at + name.length, text }];
      return at < 0 ? [] : { lines: [line], splices, evidence: [`the new version has the same file at ${text}`] };
    }),
  );
}

function adjustedFor(
  { file }: Spot,
  taken: Taken,
  subpath: string,
  to: Destination,
  { before, after, name }: Versions,
): ReturnType<typeof adjustedUses> {
  const was = signaturesOf(exportedBy(before, subpath, taken.name), before.code);
  const now = signaturesOf(exportedBy(after, to.subpath, to.name), after.code);
  return adjustedUses(file, taken.references, { was, now, throws: '', specifier: name, exports: [] });
}

/** A member of a module that is now exported elsewhere: by another entry, or by a package of its own. */
export async function importMembers(spot: Spot): Promise<Draft[]> {
  const { file, sites, name, versions, change } = spot;
  if (!versions) return [];
  const split = await splitOffFrom(spot);
  const importing = (to: Imported): Pick<Draft, 'imports'> => ({ imports: [{ ...to, local: name, isType: false }] });
  const members = membersAt(file, sites, name).filter(({ origin }) => origin?.taken.form !== 'member');
  const isTaken = file.paths.some(
    ({ node, key }) => node.type === 'Identifier' && node.name === name && key !== 'property' && key !== 'key',
  );
  const found = (isTaken ? [] : members).flatMap(({ path, word, origin }): Draft[] => {
    if (
      !origin ||
      !/^(?:\*|default)$/.test(origin.taken.name) ||
      packageNameOf(origin.load.specifier) !== versions.name
    )
      return [];
    const edit = { lines: linesAt(spot, word), splices: [replacing(path.node, name)] };
    const subpath = `.${origin.load.specifier.slice(versions.name.length)}`;
    const isBeside =
      origin.taken.name === 'default' && change.kind !== 'deprecated' && versions.after.entry(subpath)?.names.has(name);
    const homes = isBeside
      ? [{ subpath, evidence: `${name} is now exported by name, beside the default` }]
      : destinationsOf({ subpath, name }, versions, []);
    return [
      ...homes.map((home) => {
        const { doubt, splices = [] } = adjustedFor(
          spot,
          { ...origin.taken, name, references: [path] },
          subpath,
          { ...home, name },
          versions,
        );
        const to = { specifier: specifierOf(versions, home.subpath), name };
        return {
          ...edit,
          ...importing(to),
          evidence: [home.evidence],
          doubt: doubt ?? (splices.length > 0 ? 'Its signature has changed too.' : undefined),
        };
      }),
      ...(split ? [{ ...split, ...edit, ...importing(split.to) }] : []),
    ];
  });
  const moved = loadsIn(file)
    .filter(({ specifier }) => split && packageNameOf(specifier) === versions.name)
    .flatMap((load): Draft[] => {
      const taken = suspectsIn(spot, load).filter(
        (one) => change.kind === 'module-unloadable' || (one.name === name && split?.to.name !== '*'),
      );
      const moves = taken.map((one) => ({
        from: { specifier: load.specifier, name: one.name },
        to: {
          specifier: split?.to.specifier ?? '',
          name: change.kind === 'module-unloadable' ? one.name : (split?.to.name ?? ''),
        },
      }));
      const lines = linesAt(
        spot,
        load.statement.node,
        ...taken.flatMap(({ references }) => references.map(({ node }) => node)),
      );
      return split && moves.length > 0 ? [{ ...split, moves, lines }] : [];
    });
  return [...found, ...moved];
}

/** An ES module under `require` is imported where it is needed, if every such place can await. */
export function importLater(spot: Spot): Draft[] {
  const { file, versions, sites } = spot;
  const lines = sites.map(({ line }) => line);
  return loadsIn(file).flatMap((load): Draft[] => {
    const { statement, value, taken, source, specifier } = load;
    const isOwn = versions && packageNameOf(specifier) === versions.name && taken.some((one) => isAt(load, one, lines));
    if (!isOwn || load.kind === 'export' || value?.node.type === 'AwaitExpression') return [];
    const subpath = `.${specifier.slice(versions.name.length)}`;
    const entry = versions.after.entry(subpath);
    const homes = taken.map((each) => {
      const [{ name }, members] = [each, membersRead(each)];
      if (name === '*' ? members.length > 0 && members.every((one) => entry?.names.has(one)) : entry?.names.has(name))
        return name;
      return destinationsOf({ subpath, name }, versions, [], members).find(
        (one) => one.subpath === subpath && !one.doubt,
      )?.name;
    });
    if (!entry?.isEsModule || !homes.every((name) => name !== undefined)) return [];
    const loading = `await import(${textOf(file, source)})`;
    const references = taken.flatMap((one) => one.references);
    const draft = {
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
      taken.some(({ local }) => !local) ||
      !/\.[cm]?[jt]sx?$/.test(file.path)
    )
      return [];
    const end = textOf(file, statement.node).endsWith(';') ? ';' : '';
    const added = [...users].map((user): Splice[] | null => {
      const body = user && 'body' in user.node ? (user.node.body as Path['node']) : null;
      if (!body) return null;
      const needed = taken.filter((one) => one.references.some((reference) => awaitingAround(reference) === user));
      const line = `const ${patternOf(needed)} = ${loading}${end}`;
      const top =
        body.type === 'BlockStatement'
          ? body.body.find((one) =>
              references.some(({ node }) => startOf(one) <= startOf(node) && endOf(node) <= endOf(one)),
            )
          : null;
      const start = Number(body.extra?.parenStart ?? startOf(body));
      if (!top)
        return [
          inserting(start, `{ ${line.replace(/;?$/, ';')} return `),
          inserting(endOf(user?.node ?? body), `${end} }`),
        ];
      // A function declaration can be called from above.
      const at = startOf(
        top.type === 'FunctionDeclaration' && body.type === 'BlockStatement' ? (body.body[0] ?? top) : top,
      );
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
