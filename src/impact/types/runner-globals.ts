import { posix } from 'node:path';
import type { Node, Program } from '@babel/types';
import { type Checker, type Symbol as TypeSymbol, type Type, TypeFlags, SignatureKind } from 'typescript/sync';
import { remembered } from '../../host/collections.ts';
import { isTestFile } from '../../usage/analyzers.ts';
import { indexed } from '../../usage/syntax/scopes.ts';
import { type Path, keyName } from '../../usage/syntax/tree.ts';
import { TOOLS } from '../../usage/tooling/tools.ts';
import { typesOfPart } from '../configs/config-types.ts';
import type { PackageText } from '../configs/package-text.ts';
import { type Pair, Versions } from '../configs/versions.ts';
import { type Detection, type Gap, joined, tagNote } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Workspace } from '../workspace.ts';

/** A member of a global, as in `expect(…).not.toBe`. `steps` lead up to it, with `CALL` for each call. */
interface Access {
  steps: string[];
  name: string;
  isCalled: boolean;
  site: Site;
}

const CALL = '()';
const SNAPSHOTS: Gap = {
  reason: 'unconfirmed',
  message: 'Only running the new version can show whether it prints the stored snapshots alike.',
  isFamiliar: true,
};
const SUPPORTS_TESTS = /(?:^|\/)__mocks__\/|setup[^/]*$/i;

/**
 * Tests use their runner's globals without an import. For a major upgrade, those uses are checked against the module
 * that exports the same names.
 */
export function runnerGlobalChanges(
  workspace: Workspace,
  programOf: (path: string) => Program | undefined,
): Partial<Detection> {
  const { job } = workspace;
  const versions = new Versions(workspace);
  return joined(
    TOOLS.flatMap(({ name: runner, globalsFrom }) => {
      const use = globalsFrom && job.tooling.find(({ name }) => name === runner);
      if (!use) return [];
      const pair = versions.acrossMajor(use.file, runner);
      if (!pair) return [];
      const accesses = job.files.flatMap((path) => {
        const file = posix.relative(job.project, path);
        const program = isTestFile(file) || SUPPORTS_TESTS.test(file) ? programOf(path) : undefined;
        return program
          ? accessesIn(program, (node) => workspace.siteAt(path, node.start ?? 0, node.end ?? undefined))
          : [];
      });
      return accesses.length > 0 ? hold(workspace, pair, globalsFrom, use.target, accesses) : [];
    }),
  );
}

function hold(workspace: Workspace, pair: Pair, module: string, target: string, accesses: Access[]): Detection {
  const found = joined([]);
  const [before, after] = [pair.before, pair.after].map((runner) => Globals.of(workspace, runner, module));
  const spelled = new Map<string, boolean>();
  for (const { steps, name, isCalled, site } of accesses) {
    const was = before?.memberAt(steps, name);
    if (!before || !after || !was) continue;
    const [root = ''] = steps;
    found.reaches.push({ ...site, target, name, owners: [root] });
    if (name.endsWith('Snapshot') && found.unchecked.at(-1)?.file !== site.file)
      found.unchecked.push({ ...site, target, ...SNAPSHOTS });
    if (after.memberAt(steps, name) !== null) continue;
    const isInCode = remembered(spelled, name, () =>
      pair.after.spells(name, [
        ...pair.after.parts,
        ...pair.after.reached(() => true).filter((one) => one.name === root),
      ]),
    );
    const isProved = isCalled && !isInCode && pair.after.isWhole;
    found.symptoms.push({
      target,
      level: isProved ? 'breaking' : 'possible',
      basis: 'code',
      change: { kind: 'member-removed', name, owner: root, path: `${root}${steps[1] === CALL ? '(…)' : ''}.${name}` },
      proof: `Today's ${module} declares ${name}. The new version's does not${isProved ? ', and its code has that name nowhere' : ''}.`,
      note: tagNote(before.checker.getJsDocTagsOfSymbol(was).find((tag) => tag.name === 'deprecated')?.text),
      sites: [site],
    });
  }
  workspace.compiler.release();
  return found;
}

/** The types of what one version of a runner makes global. */
class Globals {
  readonly checker: Checker;
  readonly #exports: TypeSymbol[];
  readonly #types = new Map<string, Type | undefined>();
  readonly #members = new Map<string, TypeSymbol | null | undefined>();

  static of(workspace: Workspace, runner: PackageText, module: string): Globals | undefined {
    const types = typesOfPart(workspace, runner, module);
    return types && new Globals(types.checker, types.symbols);
  }

  private constructor(checker: Checker, symbols: TypeSymbol[]) {
    this.checker = checker;
    this.#exports = symbols;
  }

  /** Null where the owner is known and has no such member. */
  memberAt(steps: string[], name: string): TypeSymbol | null | undefined {
    return remembered(this.#members, `${steps} ${name}`, () => {
      const owner = this.#typeAt(steps);
      return owner && (this.checker.getPropertyOfType(this.checker.getApparentType(owner), name) ?? null);
    });
  }

  #typeAt(steps: string[]): Type | undefined {
    return remembered(this.#types, String(steps), () => {
      const type = this.#follow(steps.slice(0, -1), steps.at(-1) ?? '');
      return type && type.flags & (TypeFlags.Object | TypeFlags.Intersection) ? type : undefined;
    });
  }

  #follow(steps: string[], last: string): Type | undefined {
    const { checker } = this;
    if (last !== CALL) {
      const symbol = steps.length > 0 ? this.memberAt(steps, last) : this.#exports.find(({ name }) => name === last);
      return symbol ? checker.getTypeOfSymbol(symbol) : undefined;
    }
    const callee = this.#typeAt(steps);
    const [signature] = callee ? checker.getSignaturesOfType(callee, SignatureKind.Call) : [];
    return signature && checker.getReturnTypeOfSignature(signature);
  }
}

function accessesIn(program: Program, siteOf: (node: Node) => Site): Access[] {
  const { scopes, paths } = indexed(program);
  const members = [...paths.values()].filter(({ node }) => node.type === 'MemberExpression');
  const stepsTo = (node: Node, at: Path): string[] | undefined => {
    if (node.type === 'Identifier') return scopes.bindingOf(node, at) ? undefined : [node.name];
    const [inner, step] =
      node.type === 'CallExpression'
        ? [node.callee, CALL]
        : node.type === 'MemberExpression'
          ? [node.object, keyName(node.property, node.computed)]
          : [];
    const steps = inner && stepsTo(inner, at);
    return steps && step ? [...steps, step] : undefined;
  };
  return members.flatMap((path) => {
    const { node, key } = path;
    const steps = stepsTo(node, path);
    const name = steps?.pop();
    return steps && name && 'property' in node
      ? { steps, name, isCalled: key === 'callee', site: siteOf(node.property) }
      : [];
  });
}
