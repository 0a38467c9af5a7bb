import type { Plan } from '../../plan-file/plan.schema.ts';
import { buildSiteOf } from '../builds/site.ts';
import {
  type BuildSite,
  PROJECT,
  type PackageBuild,
  broughtBy,
  missingBuilds,
  readBuildState,
} from '../builds/survey.ts';
import type { Checkout } from '../checkout.ts';
import { rebuildLine } from '../installer.ts';
import { checkOf } from './checks.ts';
import type { Check } from './verify.schema.ts';

/**
 * Adds missing builds to the `installed` check. A missing build fails the check if the old version's build left files,
 * and is otherwise unknown.
 */
export async function withBuilds(installed: Check, plan: Plan, checkout: Checkout): Promise<Check> {
  if (installed.status === 'failed') return installed;
  const site = await buildSiteOf(checkout, plan.executor.major ?? 0);
  const today = await readBuildState(site);
  const missing = await missingBuilds(site, today, broughtBy(plan));
  if (missing.length === 0) return installed;

  const hint = await rebuildLine(checkout, site.rules);
  const faults: string[] = [];
  const gaps = [...installed.details];
  for (const build of missing) {
    const copy = today.copies.find(({ folder }) => folder === build.folder);
    const isAllowed = build.byProject || !copy || (await site.rules.allows(copy));
    const text = isAllowed
      ? described(build, site, hint)
      : `${build.label} is not built: allow its scripts in your package manager's settings, then run \`${hint}\``;
    (build.state === 'unbuilt' && build.leavesFiles ? faults : gaps).push(text);
  }
  return checkOf('installed', faults, gaps);
}

function described({ label, state, byProject }: PackageBuild, { rules }: BuildSite, hint: string): string {
  if (label === PROJECT) return `the project's own install scripts did not run: run \`${hint}\``;
  if (byProject)
    return `${label} lacks the edits that the project's scripts made to the version before: run \`${hint}\``;
  if (state === 'unbuilt') return `${label} is not built: run \`${hint}\``;
  // If the manager does not record a rebuild, apm only learns of one that it runs itself.
  const remedy = rules.record === null ? 'apply the plan again with --run-scripts' : `run \`${hint}\``;
  return `nothing shows that the install script of ${label} ran: ${remedy}`;
}
