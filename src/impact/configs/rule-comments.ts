import { TOOLS } from '../../usage/tooling/tools.ts';
import type { Symptom } from '../detection.ts';
import type { Entry } from './entries.ts';
import { holdRules } from './rules.ts';
import { type Versions } from './versions.ts';

/**
 * Finds comments that disable a rule which the linter has removed, since it reports those. Only major upgrades remove
 * rules.
 */
export function lostRulesInComments(versions: Versions): Symptom[] {
  const { job } = versions.workspace;
  const manifest = `${job.workspaces[0]}/package.json`;
  return TOOLS.flatMap(({ name: linter, ruleComment }) => {
    let entries: Entry[] | undefined;
    if (!ruleComment) return [];
    return Object.entries(job.movers).flatMap(([name, { target, relation }]) => {
      if (relation === 'above' || (name !== linter && !name.includes(`${linter}-plugin`))) return [];
      const pair = versions.acrossMajor(manifest, name, [target]);
      if (!pair) return [];
      entries ??= rulesInComments(versions, ruleComment);
      const outcomes = holdRules(versions, pair, entries, name === linter);
      return outcomes.flatMap(({ signs = [] }) => signs.map((sign) => ({ ...sign, target })));
    });
  });
}

/** Each as a config would turn it on. */
function rulesInComments({ workspace }: Versions, comment: RegExp): Entry[] {
  return workspace.job.files.flatMap((path) =>
    [...(workspace.mounts.before.read(path) ?? '').matchAll(comment)].flatMap(({ 0: whole, 1: list = '', index }) =>
      [...list.matchAll(/[^\s,]+/g)].map(({ 0: rule, index: inList }) => {
        const start = index + whole.length - list.length + inList;
        const site = { ...workspace.siteAt(path, start, start + rule.length), via: 'config' as const };
        return { path: ['rules', rule], value: 'error', site, valueSite: site };
      }),
    ),
  );
}
