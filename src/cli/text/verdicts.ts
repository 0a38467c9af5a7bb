import { VERDICT_GLYPHS, moveOf, verdictSentences, worstFirst } from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import { titled } from './layout.ts';

/** The worst first. `remarkOn` gives what to say after a package's move. */
export function verdictLines(verdicts: Verdict[], remarkOn: (verdict: Verdict) => string = () => ''): string[] {
  return worstFirst(verdicts).flatMap((one) => {
    const title =
      one.installs === false
        ? `! ${moveOf(one)}: ${one.verdict}, and blocked`
        : `${VERDICT_GLYPHS[one.verdict]} ${moveOf(one)}: ${one.verdict}`;
    return titled(title + remarkOn(one), verdictSentences(one));
  });
}
