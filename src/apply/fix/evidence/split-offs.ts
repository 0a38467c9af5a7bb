import type { Node } from '@babel/types';
import { isRelative, packageNameOf } from '../../../modules/specifiers.ts';
import { type Path, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { type Draft, type Spot, exportedBy, ownersOf } from '../menders/spot.ts';
import type { Imported } from '../repair.schema.ts';
import { statementsOn } from '../work.ts';
import { type Definition, fingerprintOf, implementationOf } from './definitions.ts';
import { inOneLine, passagesOf } from './passages.ts';
import { mentions, warnsOfHarm } from './rename-wording.ts';

/** Another package that has what the target lost. */
export interface SplitOff extends Pick<Draft, 'evidence' | 'doubt' | 'packages'> {
  to: Imported;
}

const PACKAGE = String.raw`[\x60'"]((?:@[a-z\d][\w.-]*/)?[a-z\d][a-z\d._-]*(?:/[\w.-]+)*)[\x60'"]`;
const NAMES_PACKAGE = new RegExp(
  String.raw`\b(?:moved|extracted|split|lives?|import(?:ed)?|install)\b[^.]{0,60}?\b(?:to|into|in|from|install)\b[^.\x60'"]{0,30}${PACKAGE}|\b(?:install|use the) ${PACKAGE}`,
);

/** Either the old version only passed it on from that package, or the maintainers name the package and its code is the same. */
export async function splitOffFrom(spot: Spot): Promise<SplitOff | null> {
  const { versions, clues, change, file, finding } = spot;
  if (!versions) return null;
  const isModule = change.kind === 'module-unloadable';
  const name = isModule ? '*' : spot.name;
  const subpath = isModule ? `.${change.name.slice(versions.name.length)}` : '.';
  const old = isModule
    ? ['*', ...(versions.before.entry(subpath)?.names.keys() ?? [])].flatMap((one) =>
        exportedBy(versions.before, subpath, one),
      )
    : versions.before.code.on(ownersOf(spot), name);
  const passedOn = isModule
    ? undefined
    : old.map(sourceOf).find((one) => one && versions.before.rangeOf(packageNameOf(one.specifier) ?? ''));
  const word = isModule ? change.name : name;
  const said = statementsOn(finding, change, clues)
    .filter(({ text, symbol }) => symbol === name || text.includes(word))
    .flatMap(({ text, source, symbol }) =>
      (symbol
        ? [inOneLine(text)]
        : passagesOf(text)
            .map((one) => one.text)
            .filter((one) => (isModule ? one.includes(word) : mentions(one, word)))
      ).map((one) => ({ text: one, source })),
    )
    .map((one) => ({ ...one, specifier: NAMES_PACKAGE.exec(one.text)?.slice(1).find(Boolean) ?? '' }))
    .find(({ specifier, text }) => specifier && packageNameOf(specifier) !== versions.name && !warnsOfHarm(text));
  // A function that is still there, and refuses only some arguments, has not left.
  if (change.kind === 'call-throws' && !said) return null;
  const specifier = passedOn?.specifier ?? said?.specifier;
  const packageName = specifier && packageNameOf(specifier);
  const range =
    (passedOn && packageName && (versions.after.rangeOf(packageName) ?? versions.before.rangeOf(packageName))) ||
    'latest';
  // A part that was released in step with the old version is as old as that.
  if (range.endsWith(versions.before.version)) return null;
  const other = packageName ? await clues.otherPackage(packageName, range, file.path) : null;
  if (!specifier || !packageName || !other) return null;

  const home = `.${specifier.slice(packageName.length)}`;
  const names = other.surface.entry(home)?.names;
  const to = passedOn ?? {
    specifier,
    name: isModule || names?.has(name) ? name : names?.has('default') ? 'default' : '*',
  };
  const prints = old.map((one) => fingerprintOf(one).join()).filter(Boolean);
  const theirs = (isModule ? ['*', ...(names?.keys() ?? [])] : [to.name]).flatMap((one) =>
    exportedBy(other.surface, home, one),
  );
  const isSame =
    (passedOn !== undefined && (passedOn.name === '*' || names?.has(passedOn.name))) ||
    theirs.some((one) => prints.includes(fingerprintOf(one).join()));
  // A package joins on a note's word only where it is the same code, or where the project has it already.
  if (!names || !(isSame || (other.isDeclared && names.has(name)))) return null;
  return {
    to,
    evidence: passedOn
      ? [`the old version only passed ${name} on from ${specifier}`]
      : [`${said?.source}: "${said?.text}"`, ...(isSame ? [`${packageName} has the same code`] : [])],
    doubt: other.isDeclared ? undefined : `It needs ${packageName}, which the project does not have yet.`,
    packages: other.isDeclared ? [] : [{ name: packageName, range: passedOn ? range : `^${other.version}` }],
  };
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
