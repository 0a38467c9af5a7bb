import type { Qualification } from '../../checklist/qualification/qualification.schema.ts';
import { table } from '../table.ts';
import { paragraphs, titled } from './layout.ts';

export function qualifyText({ status, identity, dataset, gates, cases }: Qualification): string {
  const gateRows = gates.map(({ name, value, minimum, passed }) => [
    name.replaceAll('-', ' '),
    value.toFixed(2),
    minimum.toFixed(2),
    passed ? 'pass' : 'FAIL',
  ]);
  const wrong = cases
    .filter(({ expected, outcome }) => expected !== outcome)
    .map(({ id, outcome, reason }) => [id, reason ? `${outcome} (${reason})` : 'quoted, where nothing is asked']);
  return paragraphs([
    [
      `${status}: ${identity.model} at ${identity.provider}`,
      `Dataset ${dataset.version}: ${dataset.qualityCases} quality cases, ${dataset.recordedAnswers} recorded answers, ${dataset.injectedFailures} injected failures`,
    ],
    table([['gate', 'value', 'needs', ''], ...gateRows], [1, 2]),
    titled('Cases that went wrong', table(wrong)),
  ]);
}
