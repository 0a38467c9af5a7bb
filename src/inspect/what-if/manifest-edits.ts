import { applyEdits, modify } from 'jsonc-parser';
import { Offer, newestInRange } from '../../candidates/targets.ts';
import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { Selection } from '../../plan/targets/selection.ts';
import { editedRoot } from '../../project/edited-root.ts';
import type { InstallRoot } from '../../project/install-root.ts';
import { lookupError } from '../../registry/lookup.ts';
import type { Registry } from '../../registry/registry.ts';

/** The root without some declarations and with others. Removals come first, so one name can be in both. */
export async function withDeclarations(
  root: InstallRoot,
  add: Selection[],
  remove: Selection[],
  registry: Registry,
): Promise<InstallRoot> {
  let edited = remove.reduce(without, root);
  for (const selection of add) edited = withAdded(edited, selection, await rangeFor(selection, registry));
  return edited;
}

function without(root: InstallRoot, { name, workspace, wish, text }: Selection): InstallRoot {
  if (wish.kind !== 'bare')
    throw new ApmError('invalid-selection', `"${text}" names a version, and a removal takes a name alone.`);
  const declarations = root.workspaces
    .filter(({ path }) => path === (workspace ?? path))
    .flatMap((each) => each.declarations);
  const own = declarations.filter((declaration) => declaration.name === name);
  if (own.length === 0) {
    throw new ApmError('unknown-package', `${workspace ?? 'This project'} does not declare "${name}".`, {
      hint:
        didYouMean(
          name,
          declarations.map((each) => each.name),
        ) ?? '`apm why` shows what brings a package in.',
    });
  }
  return own.reduce(
    (edited, declaration) => withValue(edited, declaration.workspace, [declaration.field, name], undefined),
    root,
  );
}

function withAdded(root: InstallRoot, { name, workspace }: Selection, range: string): InstallRoot {
  const path = workspace ?? root.path;
  const declarations = root.workspaces.find((each) => each.path === path)?.declarations;
  if (declarations?.some((each) => each.name === name && each.field !== 'peerDependencies')) {
    throw new ApmError('already-declared', `${path === '.' ? 'This project' : path} already declares ${name}.`, {
      hint: `To move it, preview ${name}@VERSION as a selection.`,
    });
  }
  return withValue(root, path, ['dependencies', name], range);
}

/** The range asked for, or else the exact version. */
async function rangeFor({ name, wish, text }: Selection, registry: Registry): Promise<string> {
  const index = await registry.releases(name);
  if (!index.ok) throw lookupError(name, index);
  const range =
    wish.kind === 'bare'
      ? 'latest'
      : wish.kind === 'tag'
        ? wish.tag
        : wish.kind === 'range'
          ? wish.range
          : wish.version;
  const specifier = {
    kind: 'registry',
    packageName: name,
    prefix: '',
    range,
    isTag: wish.kind === 'bare' || wish.kind === 'tag',
  } as const;
  const version = range === 'latest' ? new Offer(name, index.value, null, registry.releaseAge).latest() : null;
  const chosen = version ?? newestInRange(name, index.value, specifier, registry.releaseAge);
  if (chosen === null)
    throw new ApmError('unresolved-target', `The registry has no version for ${text}.`, {
      hint: 'Name a version that exists.',
    });
  return wish.kind === 'range' ? range : chosen;
}

function withValue(root: InstallRoot, workspace: string, keys: string[], value: string | undefined): InstallRoot {
  const { path = '', text = '' } = root.workspaces.find((each) => each.path === workspace)?.manifest ?? {};
  const clean = withoutBom(text) || '{}';
  return editedRoot(root, new Map([[path, applyEdits(clean, modify(clean, keys, value, {}))]]), []);
}
