import { counted } from '../host/plain-text.ts';
import { VERDICT_GLYPHS, namesItsSubject } from '../impact/verdict-wording.ts';
import type { SurveyGroup, SurveyReport } from './survey.schema.ts';

// The words that the command and the session share.

/** Whether a group with that id is named after the package. */
export function isLeader(id: string, { name }: { name: string }): boolean {
  return id === name || id.endsWith(`:${name}`);
}

/** A verdict in a few words, with its glyph. */
export function verdictCell({ verdict, breakingLines, repairableLines, leads }: SurveyGroup): string {
  const repairs =
    repairableLines === 0 ? '' : `, ${repairableLines === breakingLines ? 'all' : repairableLines} repairable`;
  const words = {
    breaks: counted(breakingLines, 'line') + repairs,
    review: leads > 0 ? `${leads} to review` : 'review',
    unknown: 'unknown',
    clear: 'clear',
  };
  return `${VERDICT_GLYPHS[verdict]} ${words[verdict]}`;
}

/** A reason under the heading of one package. It names its own package where that is another. */
export function reasonUnder(id: string, reason: SurveyGroup['reasons'][number]): string {
  const isPlain =
    isLeader(id, { name: reason.package }) || namesItsSubject(reason) || reason.code.startsWith('kept-by-');
  return isPlain ? reason.message : `${reason.package}: ${reason.message}`;
}

/** Why a package could not be looked up or analysed, if one of the group's could not. */
export function failureOf({ reasons }: SurveyGroup): SurveyGroup['reasons'][number] | undefined {
  return reasons.find(({ code }) => code === 'not-analysed' || code === 'unread-package');
}

/** Whether every package could be looked up and analysed. */
export function isComplete({ groups, unknown }: Pick<SurveyReport, 'groups' | 'unknown'>): boolean {
  return unknown.length === 0 && !groups.some(failureOf);
}
