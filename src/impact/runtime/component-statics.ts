import { posix } from 'node:path';
import type { Node, Program } from '@babel/types';
import { packageNameOf } from '../../modules/specifiers.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import type { PackageText } from '../configs/package-text.ts';
import { Versions } from '../configs/versions.ts';
import type { Symptom } from '../detection.ts';
import type { Workspace } from '../workspace.ts';
import type { PackageSources } from './sources.ts';

const SETS_STATIC = /^[A-Z][\w$]*\.\w+ = /m;

/**
 * Finds properties of the project's function components, such as `defaultProps`, that the JSX runtime no longer reads.
 */
export function unreadStatics(workspace: Workspace, sources: PackageSources): Symptom[] {
  const versions = new Versions(workspace);
  return [...workspace.imports.affected.keys()].flatMap((path) => {
    const runtime = packageNameOf(workspace.configs.of(path).options.jsxImportSource ?? 'react') ?? '';
    const mover = workspace.moverOf(runtime);
    if (mover?.relation !== 'itself') return [];
    const file = posix.relative(workspace.job.project, path);
    const pair = versions.acrossMajor(file, runtime);
    if (!pair) return [];
    const program = SETS_STATIC.test(pair.before.mount.read(path) ?? '') ? sources.ofProject(path)?.program : undefined;
    return (program ? staticsIn(program) : []).flatMap(({ name, node }): Symptom | [] => {
      if (!reads(pair.before, name) || reads(pair.after, name) !== false) return [];
      return {
        target: mover.target,
        level: 'possible',
        basis: 'code',
        change: { kind: 'option-removed', name, owner: null, now: 'ignored' },
        proof: `Today's JSX runtime reads ${name} from a component, and the new version's never mentions it.`,
        sites: [workspace.siteAt(path, node.start ?? 0, node.end ?? undefined)],
      };
    });
  });
}

/** Development builds are ignored, since they only warn. Undefined if the package has no JSX runtime. */
function reads(text: PackageText, name: string): boolean | undefined {
  const files = text.filesOf().filter((path) => /jsx-runtime(?!\.dev)/.test(path.slice(text.folder.length)));
  return files.length > 0 ? files.some((path) => text.codeOf(path).includes(`.${name}`)) : undefined;
}

/** Classes are skipped, because the renderer also reads their static members. */
function staticsIn({ body }: Program): { name: string; node: Node }[] {
  const statements = body.map((one) => ('declaration' in one && one.declaration ? one.declaration : one));
  const classes = statements.flatMap((one) => (one.type === 'ClassDeclaration' && one.id ? one.id.name : []));
  return statements.flatMap((one) => {
    const left = one.type === 'ExpressionStatement' && 'left' in one.expression ? one.expression.left : undefined;
    if (left?.type !== 'MemberExpression') return [];
    const [owner, name] = [keyName(left.object) ?? '', keyName(left.property, left.computed)];
    return name && /^[A-Z]/.test(owner) && !classes.includes(owner) ? { name, node: left.property } : [];
  });
}
