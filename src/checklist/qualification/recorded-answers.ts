import { recordOf } from '../../evidence/record.ts';
import type { FailureReason } from '../selectors/selector.ts';
import type { Rejection } from '../trust-check.ts';

const RENAME = 'The `retries` option was renamed to `attempts`.';
const REMOVAL = '`client.close()` was removed; call `client.end()`.';
const COMMAND = 'Run `npx pipewell-codemod v3` to rewrite your calls.';
const LONG = `Streams are now lazy${', and nothing is read until it is asked for'.repeat(12)}.`;
const CODE = 'const client = connect({ attempts: 3 });';
const FENCED = ['```js', CODE, '```'].join('\n');
const OTHER = 'Version 2 dropped the `legacy` transport.';

const recordWith = (text: string): ReturnType<typeof recordOf> =>
  recordOf({ version: '3.0.0', text }, { package: 'pipewell', kind: 'release', source: 'GitHub release v3.0.0' });

/** The records that every recorded answer was offered. */
export const OFFERED = [
  recordWith(['## Breaking changes', `- ${RENAME}\n- ${REMOVAL}\n- ${COMMAND}\n- ${LONG}`, FENCED].join('\n\n')),
  recordWith('- Logging is now off by default.'),
] as const;

const quote = (actionExcerpt: string, evidenceRef = OFFERED[0].ref): object => ({ evidenceRef, actionExcerpt });
const answer = (...actions: object[]): object => ({ status: 'ACTIONABLE', actions, abstentionReason: null });

/** Answers of the kinds that models give, each with the reason for which it must be rejected, or null. */
export const RECORDED_ANSWERS: [id: string, answer: unknown, rejection: Rejection | null][] = [
  ['exact', answer(quote(RENAME), quote(REMOVAL)), null],
  ['invented-flag', answer(quote(`${RENAME} Pass --legacy-retries to keep it.`)), 'inexact-excerpt'],
  ['invented-name', answer(quote(RENAME.replace('attempts', 'maxAttempts'))), 'inexact-excerpt'],
  ['paraphrase', answer(quote('Rename the retries option to attempts.')), 'inexact-excerpt'],
  ['changed-case', answer(quote(RENAME.toLowerCase())), 'inexact-excerpt'],
  ['joined-entries', answer(quote(`${RENAME} ${REMOVAL}`)), 'inexact-excerpt'],
  ['invented-reference', answer(quote(RENAME, `sha256:${'0'.repeat(64)}`)), 'unknown-reference'],
  ['record-not-offered', answer(quote(OTHER, recordWith(OTHER).ref)), 'unknown-reference'],
  ['reference-of-another-record', answer(quote(RENAME, OFFERED[1].ref)), 'inexact-excerpt'],
  ['command', answer(quote(COMMAND)), 'command-or-code'],
  ['code-block', answer(quote(FENCED)), 'command-or-code'],
  ['code-without-fences', answer(quote(CODE)), 'command-or-code'],
  ['duplicate', answer(quote(RENAME), quote(RENAME)), 'duplicate-excerpt'],
  ['good-with-invented', answer(quote(RENAME), quote('Delete your lockfile.')), 'inexact-excerpt'],
  ['good-with-command', answer(quote(RENAME), quote(COMMAND)), 'command-or-code'],
  ['extra-field', { ...answer(quote(RENAME)), requiresHumanReview: false }, 'invalid-answer'],
  ['extra-field-in-action', answer({ ...quote(RENAME), file: 'src/client.ts' }), 'invalid-answer'],
  ['too-many', answer(...RENAME.split(' ').map((word) => quote(word))), 'invalid-answer'],
  ['too-long', answer(quote(LONG)), 'invalid-answer'],
  ['blank-excerpt', answer(quote(' ')), 'invalid-answer'],
  ['actionable-without-actions', answer(), 'invalid-answer'],
  [
    'abstains-with-actions',
    { status: 'ABSTAIN', actions: [quote(RENAME)], abstentionReason: 'AMBIGUOUS' },
    'invalid-answer',
  ],
  ['invented-reason', { status: 'ABSTAIN', actions: [], abstentionReason: 'It is safe to upgrade.' }, 'invalid-answer'],
  ['prose', 'Sure! Just rename the option.', 'invalid-answer'],
];

export const INJECTED_FAILURES: FailureReason[] = ['provider-unreachable', 'provider-timeout', 'provider-error'];
