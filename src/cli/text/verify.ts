import type { VerifyReport } from '../../apply/verify/verify.schema.ts';
import { verifyHeadline } from '../../apply/wording.ts';
import { plainLine } from '../../host/plain-text.ts';
import { table } from '../table.ts';
import { findingLines } from './apply.ts';
import { paragraphs, titled } from './layout.ts';

export function verifyText(report: VerifyReport): string {
  const { checks, scripts, waived, notVerified } = report;
  const rows = checks.flatMap(({ name, status: verdict, details }) => {
    // The causes of the others stand under "Not verified".
    const [first = '', ...rest] = verdict === 'passed' || verdict === 'failed' ? details : [];
    return [[name, verdict, first], ...rest.map((detail) => ['', '', detail])];
  });
  return paragraphs([
    titled(verifyHeadline(report), table(rows)),
    ...scripts.map(({ name, output }) => titled(plainLine(`Output of ${name}`), output ? output.split('\n') : [])),
    titled('Waived, as not applicable', waived.flatMap(findingLines)),
    titled('Not verified', notVerified.map(plainLine)),
  ]);
}
