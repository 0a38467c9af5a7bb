import { ApmError } from '../../host/errors.ts';
import { withScratchFolder } from '../../host/scratch.ts';
import type { Checkout } from '../checkout.ts';
import { Installer } from '../installer.ts';
import type { BuildSite } from './survey.ts';

/** The checkout with its manager's build rules. The manager is only run if those can't be read from files. */
export async function buildSiteOf(checkout: Checkout, major: number): Promise<BuildSite> {
  const { inventory, registry } = checkout;
  const { root } = inventory;
  async function ask(args: string[]): Promise<string | null> {
    const installer = await Installer.find(checkout);
    return installer instanceof ApmError ? null : withScratchFolder((folder) => installer.ask(args, folder));
  }
  const resolver = await root.manager.loadResolver();
  return { inventory, registry, rules: await resolver.buildRules({ root, major, npmrc: registry.config, ask }) };
}
