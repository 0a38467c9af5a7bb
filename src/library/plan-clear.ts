import { sortedBy, uniqueBy } from '../host/collections.ts';
import { counted } from '../host/plain-text.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { verdictSentences, worstFirst } from '../impact/verdict-wording.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { labelOfChoice } from '../plan/targets/choice.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { clearParts } from '../survey/clear-selections.ts';
import type { SurveyGroup, SurveyReport } from '../survey/survey.schema.ts';
import { failureOf } from '../survey/wording.ts';
import { type SurveyOptions, surveyRoots } from './survey.ts';

/**
 * Plans what the survey calls clear, and checks it as a whole. Groups that are clear alone can clash, and the manager's
 * lock can differ from the survey's. So a group that is not clear in the whole plan is left out, and the rest is
 * planned again.
 */
export async function planClear(
  options: SurveyOptions & { surveyed?: SurveyReport },
  root: InstallRoot,
  checkedPlan: (selections: string[]) => Promise<Plan>,
): Promise<Plan> {
  const report = options.surveyed ?? (await surveyRoots(options, root.path));
  let { groups } = report;
  const warnings: Diagnostic[] = [];
  for (;;) {
    const parts = clearParts(groups);
    const plan = await checkedPlan([...parts.values()].flat().sort());
    const taken = groups.filter(({ id }) => parts.has(id));
    const faults = faultsIn(plan, taken);
    if (faults.length === 0) {
      const rest = report.groups.filter(({ id }) => !parts.has(id));
      const unknown = rest
        .flatMap((group) => failureOf(group) ?? [])
        .map(({ package: name, code, message }) => ({ name, code, message }));
      const message = `${counted(rest.length, 'upgrade')} stay${rest.length === 1 ? 's' : ''} out, as not clear, blocked or held. \`apm survey\` says why.`;
      return {
        ...plan,
        warnings: sortedBy(
          [
            ...plan.warnings,
            ...report.warnings,
            ...warnings,
            ...(rest.length > 0 ? [{ code: 'not-clear', message }] : []),
          ],
          ({ code }) => code,
          (warning) => warning.message,
        ),
        unknown: sortedBy([...plan.unknown, ...report.unknown, ...unknown], ({ name }) => name),
      };
    }
    for (const { group, message } of faults) {
      const left = parts.get(group.id) ?? [];
      warnings.push({
        code: 'not-clear-together',
        message: `${left.join(', ')} is left out, since the plan as a whole is not clear with it. ${message}`,
      });
      const lower = String(group.highestClear) === String(left) ? [] : group.highestClear;
      groups = groups.map((one) => (one === group ? { ...one, verdict: 'unknown', highestClear: lower } : one));
    }
  }
}

/**
 * The groups to leave out. These are all that are not clear, or else only the first that is blocked, because leaving it
 * out may lift the other blockers. If no group is to blame, the plan itself shows what is wrong.
 */
function faultsIn(
  { blockers, review, targets }: Plan,
  groups: SurveyGroup[],
): { group: SurveyGroup; message: string }[] {
  const groupOf = (name: string | null, depth: number = 0): SurveyGroup | undefined => {
    const { origin, requestedBy } = targets.find((target) => target.name === name) ?? {};
    const asker = targets.find((target) => labelOfChoice(target) === requestedBy);
    return origin === 'required' && asker && depth < targets.length
      ? groupOf(asker.name, depth + 1)
      : groups.find((group) => group.targets.some((target) => target.name === name));
  };
  const faults = [
    // Where two packages ask different things of a third, one of the two has to go.
    ...blockers.flatMap(({ package: blocked, without, message }) =>
      [...without, blocked].map((name) => ({ name, message })),
    ),
    ...worstFirst(review.verdicts)
      .filter(({ verdict }) => verdict !== 'clear')
      .map((verdict) => ({ name: verdict.name, message: verdictSentences(verdict)[0] ?? '' })),
  ];
  const blamed = faults.flatMap(({ name, message }) => {
    const group = groupOf(name);
    return group ? { group, message } : [];
  });
  return blockers.length > 0 ? blamed.slice(0, 1) : uniqueBy(blamed, ({ group }) => group.id);
}
