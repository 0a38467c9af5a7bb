import { sortedBy, uniqueBy } from '../../host/collections.ts';
import { objectOf, stringsOf } from '../../host/json.ts';
import { type Instance, type LockGraph, isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import { manifestIn } from '../../modules/file-tree.ts';
import { entriesOf, filesAt } from '../../modules/resolve.ts';
import { rulesOf } from '../../modules/rules.ts';
import { quotedSpecifiers } from '../../modules/specifiers.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { packageFiles } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import { dependentsOf } from '../movers.ts';
import type { Risk } from './rules.ts';

const REPLACES_COMPILER = /\.prototype\._compile\s*=(?!=)/;
const COMPILES_SCRIPTS = /\bvm\.(?:Script|runInThisContext)\b/;

/**
 * A package with a `module-sync` entry gives `require()` an ES module on the Nodes that can load one. A tool that puts its
 * own compiler in the place of Node's can't, and fails as soon as it or one of its plugins loads that package.
 */
export async function moduleHookRisks(registry: Registry, upgrade: Upgrade, arrived: Instance): Promise<Risk[]> {
  const risks = toolsLoading(upgrade, arrived).map(async (tool): Promise<Risk[]> => {
    const hook = await hookOf(registry, upgrade.after, tool);
    if (hook === undefined) return [];
    const doubt = hook
      ? `${labelOf(tool)} compiles what it loads with ${hook.name}, which fails on that.`
      : `Whether ${labelOf(tool)} can load that is unknown, since it could not be read.`;
    return [
      {
        code: 'unloadable-dependency',
        reason: hook ? 'unloadable-dependency' : 'unread-package',
        severity: hook ? 'high' : 'medium',
        description: `${labelOf(arrived)} gives require() an ES module from Node 20.19 on. ${doubt}`,
        mitigation: `Run ${tool.name} after the upgrade, or upgrade it too.`,
        detail: labelOf(tool),
      },
    ];
  });
  return (await Promise.all(risks)).flat();
}

/** The declared packages that lead to a package, and the hosts of those that are plugins, where they may have a command. */
function toolsLoading({ before, after }: Upgrade, arrived: Instance): Instance[] {
  const leading = new Set(dependentsOf(after, arrived.name, arrived.version, false));
  const loading = [...after.importers.values()].flat().flatMap((edge) => {
    const own = targetOf(after, edge);
    return own && leading.has(own)
      ? [own, ...own.edges.filter(isPeer).flatMap((peer) => targetOf(after, peer) ?? [])]
      : [];
  });
  const withCommands = [...before.instances.values()].filter(({ commands }) => commands.length > 0);
  // Some locks list no commands at all.
  const mayRun = ({ name }: Instance): boolean =>
    withCommands.length === 0 || withCommands.some((one) => one.name === name);
  return sortedBy(uniqueBy(loading, labelOf), labelOf).filter((one) => one.source === 'registry' && mayRun(one));
}

/** The dependency that one of a tool's commands loads to compile every later module as a script. Null if that is unknown. */
async function hookOf(registry: Registry, graph: LockGraph, tool: Instance): Promise<Instance | null | undefined> {
  const own = await packageFiles(registry, tool);
  if (!own.ok) return null;
  const { bin } = manifestIn(own.value, '.') ?? {};
  const bins = stringsOf(typeof bin === 'string' ? bin : Object.values(objectOf(bin)));
  const paths = bins.flatMap((path) => filesAt(own.value, path, rulesOf('require')));
  const loaded = new Set(paths.flatMap((path) => [...quotedSpecifiers(own.value.read(path) ?? '')]));
  for (const hook of tool.edges.flatMap((edge) => (loaded.has(edge.name) && targetOf(graph, edge)) || [])) {
    const files = await packageFiles(registry, hook);
    if (!files.ok) return null;
    const texts = entriesOf(files.value, '.', '.', rulesOf('require'))?.map((path) => files.value.read(path) ?? '');
    if (texts?.some((text) => REPLACES_COMPILER.test(text) && COMPILES_SCRIPTS.test(text))) return hook;
  }
  return undefined;
}
