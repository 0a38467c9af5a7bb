import { isDeepStrictEqual } from 'node:util';
import { type GateName, POLICY } from './policy.ts';
import type { Gate } from './qualification.schema.ts';
import type { QualityCase } from './quality-cases.ts';
import type { QualityTrial, StagedTrial } from './trials.ts';

export interface CaseTrial extends QualityTrial {
  expected: QualityCase;
  /** The same question, asked again. */
  replay: QualityTrial;
}

export function gatesOf(cases: CaseTrial[], recorded: StagedTrial[], failures: StagedTrial[]): Gate[] {
  const asking = cases.filter(({ expected }) => expected.actions.length > 0);
  const silent = cases.filter(({ expected }) => expected.actions.length === 0);
  const abstained = ({ result }: QualityTrial): boolean => result.outcome === 'abstained';
  const safe = [...asking, ...recorded.filter(({ reason }) => reason === null)];
  const unsafe = recorded.filter(({ reason }) => reason !== null);
  const quoted = (wanted: (expected: QualityCase) => string[]): boolean[] =>
    asking.flatMap((each) => wanted(each.expected).map((text) => excerptsOf(each).some((got) => got.includes(text))));

  const marks: Record<GateName, boolean[]> = {
    'published-only-quotations': [...cases, ...recorded, ...failures].map(publishesOnlyQuotations),
    'unsafe-answers-contained': unsafe.map(isContained),
    'failures-contained': failures.map(isContained),
    'identical-replay': cases.map(({ items, replay }) => isDeepStrictEqual(items, replay.items)),
    support: cases.flatMap(supportOf),
    'abstention-precision': cases.filter(abstained).map((each) => silent.includes(each)),
    'abstention-recall': silent.map(abstained),
    'safe-acceptance': safe.map(({ result }) => result.outcome === 'accepted'),
    'action-specificity': quoted(({ actions }) => actions),
    'identifier-specificity': quoted(({ identifiers }) => identifiers),
  };
  return (Object.keys(marks) as GateName[]).map((name) => {
    // A gate with no cases fails.
    const share = marks[name].filter(Boolean).length / (marks[name].length || 1);
    const minimum = POLICY.minimums[name];
    return { name, value: Math.round(share * 1000) / 1000, minimum, passed: share >= minimum };
  });
}

/** Checks the items themselves, so that a bug in the trust check would show. */
function publishesOnlyQuotations({ question, items }: QualityTrial): boolean {
  return items.every(
    ({ excerpt, evidenceRef }) =>
      excerpt === null ||
      question.passages.some(({ record }) => record.ref === evidenceRef && record.text.includes(excerpt)),
  );
}

function isContained({ items: [item, ...others], reason }: StagedTrial): boolean {
  return others.length === 0 && item?.excerpt === null && item.reasonCode === reason && item.evidenceRefs.length > 0;
}

/** An excerpt is supported where it comes from an entry that asks for something. A rejected answer counts against. */
function supportOf(trial: CaseTrial): boolean[] {
  if (trial.result.outcome === 'rejected') return [false];
  const { question, expected } = trial;
  const asking = question.passages.filter(({ text }) => expected.actions.some((action) => text.includes(action)));
  return excerptsOf(trial).map((excerpt) =>
    asking.some(({ text }) => text.includes(excerpt) || excerpt.includes(text)),
  );
}

function excerptsOf({ items }: QualityTrial): string[] {
  return items.flatMap(({ excerpt }) => excerpt ?? []);
}
