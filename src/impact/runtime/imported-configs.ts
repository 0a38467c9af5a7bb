import { posix } from 'node:path';
import { type Shared, addedRules, reshaping } from '../configs/shared-rules.ts';
import type { Symptom } from '../detection.ts';
import type { Side } from '../job.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { type Executions, siteOf } from './executions.ts';

const CONFIG_FILE = /\.config\.|rc\.[cm]?js$/;
/** Matches a property access that picks a part of a config other than its rules. */
const OTHER_PART = /^\s*\??\.(?!rules\b|map\b)/;

/** The new rules, or the new form, of a shared config which the project's own config imports. */
export function importedConfigChanges(runs: Executions): Symptom[] {
  const { machines, hosts } = runs;
  return [...machines.after.observer.members.values()].flatMap((now): Symptom[] => {
    const was = machines.before.observer.members.get(now.node);
    const { node, source, target, ownerNode } = now;
    if (!was || !CONFIG_FILE.test(posix.basename(source.path))) return [];
    if (OTHER_PART.test(source.text.slice(node.end ?? 0))) return [];
    const shared = (side: Side, { value }: typeof now): Shared => ({
      machine: machines[side],
      host: hosts[side],
      value,
    });
    const name = ownerNode ? `${textOf({ node: ownerNode, source })}.${now.name}` : target;
    const configs = { before: shared('before', was), after: shared('after', now) };
    const site = siteOf(runs, now);
    const signs = addedRules(name, configs, source.text, site).map((sign) => ({ ...sign, target }));
    const proof = now.role === 'read' && reshaping(configs);
    const change = { kind: 'member-removed', name: now.name, owner: null, path: name, now: 'other-form' } as const;
    return proof ? [{ target, level: 'possible', basis: 'data', change, proof, sites: [site] }, ...signs] : signs;
  });
}
