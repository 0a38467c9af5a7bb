import { workspacesOf } from '../candidates/limits.ts';
import { projectNode } from '../candidates/node-fit.ts';
import { digestOfValue } from '../host/digest.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import type { Baseline } from '../plan/baseline.ts';
import { selectionsOf } from '../plan/targets/selection-text.ts';
import { describeHold, holdsOf } from '../project/holds/holds.ts';
import type { Outdated } from './outdated.ts';

/** A digest of what a survey rests on that can change while the project's own files stay as they are. */
export async function groundsOf(baseline: Baseline, { choices }: Outdated): Promise<string> {
  const { root, registry } = baseline;
  const holds = await holdsOf(root);
  return digestOfValue({
    selections: selectionsOf(baseline, choices),
    holds: choices.map((choice) => holds.on(choice).map(describeHold)),
    nodes: choices.map(({ declarations }) => projectNode(root, workspacesOf(declarations))),
    registries: Object.entries(registry.config)
      .filter(([key]) => /(?:^|:)registry$/.test(key))
      .map(([key, url]) => [key, withoutCredentials(String(url))]),
    releaseAge: registry.releaseAge,
  });
}
