import { sortedUnique } from '../host/collections.ts';
import { shellWord } from '../host/plain-text.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { distinctLines } from '../impact/detection.ts';
import { sitesAt } from './outcomes.ts';

/** A package that moves in more workspaces than this was most likely selected for all. */
const MOST_WORKSPACES = 3;

/** Such as "`apm fix kit@2.0.0` repairs 9.", or nothing where it repairs no line. */
export function repairSentences(report: CheckReport): string[] {
  const [repairable, broken] = [report.repairable, sitesAt('breaking', report.findings)].map(
    (sites) => distinctLines(sites).length,
  );
  if (!repairable) return [];
  const share = repairable !== broken ? repairable : broken === 1 ? 'it' : 'them all';
  return [`\`apm fix ${fixArguments(report).map(shellWord).join(' ')}\` repairs ${share}.`];
}

function fixArguments({ base, targets, blockers }: CheckReport): string[] {
  if (base) return ['--base', base.ref];
  const selections = targets
    .filter(({ origin }) => origin === 'selected')
    .flatMap(({ name, to, workspaces, transitive }) =>
      workspaces.map((path) =>
        path === '.' || transitive || workspaces.length > MOST_WORKSPACES ? `${name}@${to}` : `${path}:${name}@${to}`,
      ),
    );
  const needsCompanions =
    targets.some(({ origin }) => origin === 'companion') || blockers.some(({ remedy }) => remedy.length > 0);
  return [...sortedUnique(selections), ...(needsCompanions ? ['--with-companions'] : [])];
}
