import { Cures } from '../advisories/cure/cures.ts';
import { ApmError } from '../host/errors.ts';
import { chooseSelected } from '../plan/targets/selected.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { holdsOf } from '../project/holds/holds.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Context } from './context.ts';
import { placeSelections } from './selections.ts';
import { type SelectionOptions, openResolver } from './upgrade.ts';

/**
 * Opens the search for cures in one root. It resolves each cure as `apm plan` would, so that it offers none that a plan
 * refuses.
 */
export async function openCures(context: Context, root: InstallRoot, options: SelectionOptions): Promise<Cures> {
  const { project, workspace } = context;
  const { baseline, upgradeOf } = await openResolver(context, root, options);
  const elsewhere = project.roots
    .filter((other) => other !== root)
    .flatMap(({ workspaces }) => workspaces.flatMap(({ declarations }) => declarations.map(({ name }) => name)));

  async function resolve(selections: string[]): Promise<Upgrade> {
    const chosen = await chooseSelected(baseline, placeSelections(context, selections).selections, 'wanted');
    const [refusal] = chosen.blockers;
    if (refusal) throw new ApmError(refusal.code, refusal.message);
    return upgradeOf(chosen, { by: 'metadata', withCompanions: true });
  }
  return new Cures({
    baseline,
    workspace,
    holds: await holdsOf(root),
    isPlaced: (name) => workspace !== null || root !== project.roots[0] || elsewhere.includes(name),
    resolve,
  });
}
