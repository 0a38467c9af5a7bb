import { ApmError } from '../../host/errors.ts';
import { shellWord } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { hasRepairs } from '../../plan-file/repairs.ts';

/** The error for a plan that asks for something that apm would never plan. */
export function unsafePlan(cause: string): ApmError {
  return new ApmError('unsafe-plan', `The plan is refused: ${cause}.`, {
    hint: 'Nothing was changed. Make a plan of your own with `apm plan`.',
  });
}

/** The error for a project that has changed since the plan was made. */
export function stalePlan(plan: Plan, changes: string[]): ApmError {
  return new ApmError('stale-plan', `The plan is stale: ${changes.join('; ')}.`, {
    hint: `Nothing was changed. Plan the same targets again with: ${replanCommand(plan)}`,
    exitStatus: 1,
  });
}

/** People paste this command, so a plan file must not be able to add flags to it, least of all --trust-project. */
function replanCommand(plan: Plan): string {
  const { request, targets } = plan;
  const selections = request.selections.filter((selection) => !/^-|\p{Cc}/u.test(selection)).map(shellWord);
  const hasOperator = (specifier: string): boolean => /[\^~]/.test(specifier);
  // The flag is spelled out, because the reader's own settings may keep the operator by default.
  const drops = targets.some(({ edits }) =>
    edits.some(({ before, after }) => hasOperator(before) && !hasOperator(after)),
  );
  const flags = request.keepOperator ? ['--keep-operator'] : drops ? ['--no-keep-operator'] : [];
  return [hasRepairs(plan) ? 'apm fix' : 'apm plan', ...selections, ...flags].join(' ');
}
