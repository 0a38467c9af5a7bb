import * as z from 'zod';
import { digestOfValue } from '../../host/digest.ts';
import { selectorAnswer } from '../answer.schema.ts';
import { PRESENTATION } from '../presentation.ts';
import type { Selector } from '../selectors/selector.ts';
import { TRUST_CHECK } from '../trust-check.ts';
import { POLICY } from './policy.ts';
import type { Identity } from './qualification.schema.ts';
import { QUALITY_CASES } from './quality-cases.ts';
import { INJECTED_FAILURES, OFFERED, RECORDED_ANSWERS } from './recorded-answers.ts';

/** Only for display. Records are invalidated by the digest of the dataset's content. */
export const DATASET_VERSION = 1;

/**
 * Everything that a qualification depends on. That includes the provider's address, so a mock server can't qualify the
 * real one.
 */
export function selectorIdentityOf(selector: Selector): Identity {
  return {
    ...selector.identity,
    schema: digestOfValue(z.toJSONSchema(selectorAnswer)),
    trustCheck: digestOfValue(TRUST_CHECK),
    presentation: digestOfValue(PRESENTATION),
    dataset: digestOfValue([DATASET_VERSION, QUALITY_CASES, OFFERED, RECORDED_ANSWERS, INJECTED_FAILURES]),
    policy: digestOfValue(POLICY),
  };
}
