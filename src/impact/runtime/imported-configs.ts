import { posix } from 'node:path';
import { type Shared, addedRules } from '../configs/shared-rules.ts';
import type { Symptom } from '../detection.ts';
import type { Side } from '../job.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { type Executions, siteOf } from './executions.ts';

const CONFIG_FILE = /\.config\.|rc\.[cm]?js$/;
/** After a config, this takes a part of it that holds no rules. */
const OTHER_PART = /^\s*\??\.(?!rules\b|map\b)/;

/** The rules that come on with a shared config which the project's own config imports. */
export function importedConfigChanges(runs: Executions): Symptom[] {
  const { machines, hosts } = runs;
  return [...machines.after.observer.members.values()].flatMap((now) => {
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
    return addedRules(name, configs, source.text, siteOf(runs, now)).map((sign) => ({ ...sign, target }));
  });
}
