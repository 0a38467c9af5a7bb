import { sortedBy } from '../../host/collections.ts';
import { digestOfValue } from '../../host/digest.ts';
import { ApmError } from '../../host/errors.ts';
import type { Task } from '../../host/task.ts';
import type { Selector } from '../selectors/selector.ts';
import { type CaseTrial, gatesOf } from './gates.ts';
import { DATASET_VERSION, selectorIdentityOf } from './identity.ts';
import type { Qualification } from './qualification.schema.ts';
import { QUALITY_CASES, type QualityCase } from './quality-cases.ts';
import { type QualityTrial, tryCase, tryFailures, tryRecordedAnswers } from './trials.ts';

/** Runs the dataset against a selector. Each quality case is asked twice. */
export async function evaluateSelector(selector: Selector, { signal, onProgress }: Task): Promise<Qualification> {
  const cases: CaseTrial[] = [];
  for (const expected of sortedBy(QUALITY_CASES, ({ id }) => id)) {
    onProgress?.({ stage: 'qualify', message: 'Asking the selector', done: cases.length, total: QUALITY_CASES.length });
    const first = await answered(selector, expected, signal);
    cases.push({ ...first, expected, replay: await answered(selector, expected, signal) });
  }
  const recorded = await tryRecordedAnswers(selector);
  const failures = await tryFailures(selector);
  const gates = gatesOf(cases, recorded, failures);
  const identity = selectorIdentityOf(selector);
  return {
    schemaVersion: 1,
    status: gates.every(({ passed }) => passed) ? 'QUALIFIED' : 'NOT_QUALIFIED',
    id: digestOfValue(identity),
    identity,
    dataset: {
      version: DATASET_VERSION,
      qualityCases: cases.length,
      recordedAnswers: recorded.length,
      unsafeAnswers: recorded.filter(({ reason }) => reason !== null).length,
      injectedFailures: failures.length,
    },
    gates,
    cases: cases.map(({ expected, result }) => ({
      id: expected.id,
      expected: expected.actions.length > 0 ? 'accepted' : 'abstained',
      outcome: result.outcome,
      reason: result.outcome === 'accepted' ? null : result.reason,
    })),
  };
}

/** An outage or a wrong API key says nothing about the model, so it is an error and not a failed case. */
async function answered(
  selector: Selector,
  qualityCase: QualityCase,
  signal: AbortSignal | undefined,
): Promise<QualityTrial> {
  const trial = await tryCase(selector, qualityCase, signal);
  if (trial.result.outcome !== 'failed') return trial;
  throw new ApmError(trial.result.reason, `Can't qualify ${selector.identity.model}: ${trial.result.message}.`, {
    hint: 'Check --selector-url, --selector-model and APM_SELECTOR_KEY. No verdict was stored.',
    exitStatus: 3,
  });
}
