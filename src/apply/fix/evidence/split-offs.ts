import type { Node } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { isRelative, packageNameOf } from '../../../modules/specifiers.ts';
import { type Path, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { type Draft, type Spot, exportedBy, ownersOf } from '../menders/spot.ts';
import type { Imported } from '../repair.schema.ts';
import { statementsOn } from '../work.ts';
import { type Definition, implementationOf } from './definitions.ts';
import { kinshipOf } from './likeness.ts';
import { statementsIn } from './own-words.ts';
import type { PackageSurface } from './package-surface.ts';
import { inOneLine, notePassagesOf } from './passages.ts';
import { mentions, warnsOfHarm } from './rename-wording.ts';
import type { Statement } from './successors.ts';

/** Another package that has what the target lost. */
export interface SplitOff extends Pick<Draft, 'evidence' | 'doubt' | 'packages'> {
  to: Imported;
}

const PACKAGE = /(?<![\w./@-])(?:@[a-z\d][\w.-]*\/)?[a-z\d][a-z\d_-]*(?:\.js)?(?:\/[\w-]+)*(?![\w(])/g;
const SPLITS = /\b(?:moved|extracted|split|lives?|import(?:ed)?|install|package|module|published|separate(?:ly)?)\b/i;
const MOST_PACKAGES = 3;

/**
 * Finds the package that an export has moved to. Either the old version re-exported it from there, or the maintainers
 * name that package and it has the code.
 */
export async function splitOffFrom(spot: Spot): Promise<SplitOff | null> {
  const { versions, clues, change, file, finding } = spot;
  if (!versions) return null;
  const { before, after } = versions;
  const isModule = change.kind === 'module-unloadable';
  const name = isModule ? '*' : spot.name;
  const subpath = isModule ? `.${change.name.slice(versions.name.length)}` : '.';
  const wholeOf = (surface: PackageSurface, home: string): Definition[] =>
    ['*', ...(surface.entry(home)?.names.keys() ?? [])].flatMap((one) => exportedBy(surface, home, one));
  const old = isModule ? [] : before.code.on(ownersOf(spot), name);
  const passedOn = old.map(sourceOf).find((one) => one && before.rangeOf(packageNameOf(one.specifier) ?? ''));
  const statements = [...statementsOn(finding, change, clues), ...(isModule ? [] : statementsIn(name, old, versions))];
  const named = packagesNamed(isModule ? change.name : name, statements).filter(
    ({ specifier }) => packageNameOf(specifier) !== versions.name,
  );
  // A function that is still there, and refuses only some arguments, has not left.
  if (change.kind === 'call-throws' && named.length === 0) return null;

  const passing = passedOn && {
    specifier: passedOn.specifier,
    evidence: `the old version only passed ${name} on from ${passedOn.specifier}`,
  };
  for (const { specifier, evidence } of passing ? [passing] : named.slice(0, MOST_PACKAGES)) {
    const packageName = packageNameOf(specifier) ?? specifier;
    const range = after.rangeOf(packageName) ?? (passedOn && before.rangeOf(packageName));
    // If the old version pinned this package at its own version, that release is just as outdated.
    const isInStep = range === before.version;
    const other = isInStep ? null : await clues.otherPackage(packageName, range ?? 'latest', file.path);
    const home = `.${specifier.slice(packageName.length)}`;
    const names = other?.surface.entry(home)?.names;
    if (!other || !names) continue;
    const to = passedOn ?? {
      specifier,
      name: isModule || names.has(name) ? name : names.has('default') ? 'default' : '*',
    };
    const kinship = isModule
      ? kinshipOf(wholeOf(before, subpath), wholeOf(other.surface, home))
      : kinshipOf(old, exportedBy(other.surface, home, to.name));
    const isThere = passedOn
      ? passedOn.name === '*' || names.has(passedOn.name)
      : kinship === 'same' || kinship === 'like' || (other.isDeclared && names.has(name) && kinship === 'unknown');
    if (!isThere) continue;
    return {
      to,
      evidence: [
        evidence,
        ...(passedOn || kinship === 'unknown'
          ? []
          : [`${packageName} has ${kinship === 'same' ? 'the same' : 'much the same'} code`]),
      ],
      doubt: other.isDeclared ? undefined : `It needs ${packageName}, which the project does not have yet.`,
      packages: other.isDeclared ? [] : [{ name: packageName, range: range ?? `^${other.version}` }],
    };
  }
  return null;
}

/** The package names in notes about a move: words that are quoted, or that have a scope or a dash. */
function packagesNamed(word: string, statements: Statement[]): { specifier: string; evidence: string }[] {
  const found = statements
    .filter(({ text, symbol }) => symbol === word || text.includes(word))
    .flatMap(({ text: whole, source, symbol }) => {
      const texts = symbol
        ? [inOneLine(whole)]
        : notePassagesOf(whole)
            .map(({ text }) => text)
            .filter((text) => (word.includes('/') ? text.includes(word) : mentions(text, word)));
      return texts
        .filter((text) => (SPLITS.test(text) || /@[\w.-]+\//.test(text)) && !warnsOfHarm(text))
        .flatMap((text) =>
          [...text.matchAll(PACKAGE)]
            .filter(({ 0: name, index }) =>
              /[`'"]/.test(text.charAt(index - 1))
                ? name !== word || /^. (?:package|module)/.test(text.slice(index + name.length))
                : /^@|[a-z]-[a-z]/.test(name),
            )
            .map(([specifier]) => ({ specifier, evidence: `${source}: "${text}"` })),
        );
    });
  return uniqueBy(found, ({ specifier }) => specifier);
}

function sourceOf(definition: Definition): Imported | undefined {
  const { node, parent }: Path = implementationOf(definition);
  const required = (one: Node): string | null =>
    one.type === 'CallExpression' && keyName(one.callee) === 'require' ? constantText(one.arguments[0]) : null;
  const statement = node.type === 'ImportSpecifier' ? parent?.node : definition.value.parent?.parent?.node;
  const [specifier, name] =
    statement && 'source' in statement && statement.source
      ? [
          constantText(statement.source),
          keyName(node.type === 'ImportSpecifier' ? node.imported : definition.value.node),
        ]
      : node.type === 'MemberExpression'
        ? [
            required(
              implementationOf({ ...definition, value: { node: node.object, parent: definition.value, key: 'object' } })
                .node,
            ),
            keyName(node.property),
          ]
        : [required(node), '*'];
  return specifier && name && !isRelative(specifier) ? { specifier, name } : undefined;
}
