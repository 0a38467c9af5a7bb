import { counted } from '../host/plain-text.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { verdictSentences, worstFirst } from '../impact/verdict-wording.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { labelOfChoice } from '../plan/targets/choice.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { clearParts } from '../survey/clear-selections.ts';
import type { SurveyGroup, SurveyReport } from '../survey/survey.schema.ts';
import { wasNotAnalysed } from '../survey/wording.ts';
import { type SurveyOptions, surveyRoots } from './survey.ts';

/**
 * Plans what the survey calls clear, and checks it as a whole. Groups that are clear alone can clash, and the manager's
 * lock can differ from the survey's, so a group that the whole does not bear out is left out, and the rest planned again.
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
    const fault = taken.length > 0 ? firstFault(plan, taken) : undefined;
    if (!fault) {
      const failed = groups.filter((group) => wasNotAnalysed(group) && !parts.has(group.id));
      const unknown = failed.flatMap(({ reasons }) =>
        reasons.filter(({ code }) => code === 'not-analysed').slice(0, 1),
      );
      const rest = report.groups.filter(({ id }) => !parts.has(id));
      const message = `${counted(rest.length, 'upgrade')} with no clear version stay${rest.length === 1 ? 's' : ''} out. \`apm survey\` says why.`;
      return {
        ...plan,
        warnings: [...plan.warnings, ...warnings, ...(rest.length > 0 ? [{ code: 'not-clear', message }] : [])],
        unknown: [
          ...plan.unknown,
          ...report.unknown,
          ...unknown.map(({ package: name, code, message }) => ({ name, code, message })),
        ],
      };
    }
    const { group, message } = fault;
    const left = parts.get(group.id) ?? [];
    warnings.push({
      code: 'not-clear-together',
      message: `${left.join(', ')} is left out, since the plan as a whole is not clear with it. ${message}`,
    });
    const lower = String(group.highestClear) === String(left) ? [] : group.highestClear;
    groups = groups.map((one) => (one === group ? { ...one, verdict: 'unknown', highestClear: lower } : one));
  }
}

/** Undefined where all is well, and also where no group is to blame: the plan then shows what is wrong. */
function firstFault(
  { blockers, review, targets }: Plan,
  groups: SurveyGroup[],
): { group: SurveyGroup; message: string } | undefined {
  const groupOf = (name: string | null, depth: number = 0): SurveyGroup | undefined => {
    const { origin, requestedBy } = targets.find((target) => target.name === name) ?? {};
    const asker = targets.find((target) => labelOfChoice(target) === requestedBy);
    return origin === 'required' && asker && depth < targets.length
      ? groupOf(asker.name, depth + 1)
      : groups.find((group) => group.targets.some((target) => target.name === name));
  };
  const faults = [
    ...blockers.map(({ package: name, message }) => ({ name, message })),
    ...worstFirst(review.verdicts)
      .filter(({ verdict }) => verdict !== 'clear')
      .map((verdict) => ({ name: verdict.name, message: verdictSentences(verdict)[0] ?? '' })),
  ];
  return faults.flatMap(({ name, message }) => {
    const group = groupOf(name);
    return group ? { group, message } : [];
  })[0];
}
