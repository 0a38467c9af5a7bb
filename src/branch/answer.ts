import { sortedBy } from '../host/collections.ts';
import { inCleanForm } from '../host/text-form.ts';
import type { Answer } from '../impact/analysis.ts';
import { coverageOf } from '../impact/coverage.ts';
import { type Skip, lineOf } from '../impact/detection.ts';
import { LEVELS } from '../impact/findings.ts';
import type { Use } from '../impact/uses.ts';
import type { Reason } from '../impact/verdict.schema.ts';
import { type Grounds, verdictsOf } from '../impact/verdicts.ts';
import { isCompiled } from '../plan-file/source-copy.ts';
import { readableText } from '../project/readable-text.ts';
import type { Base } from './base.ts';
import { type AskingContext, findingsAfterEdits } from './edited-findings.ts';
import { removalFindings } from './removals.ts';
import { type SourceEdits, editsSince, removedUses } from './source-edits.ts';
import type { BranchUpgrade, Fate } from './upgrades.ts';

const EXPLANATIONS: Partial<Record<Fate, Reason>> = {
  added: { code: 'newly-added', message: 'It is new, so nothing was written for another version of it.' },
  removed: { code: 'uses-removed', message: 'Nothing uses it.' },
};

/**
 * Adapts a plain answer to a branch. An analysis compares two versions with the same source, but a branch can also add
 * and remove packages, and edit the source.
 */
export async function answerOnBranch(
  asking: AskingContext,
  base: Base,
  upgrade: BranchUpgrade,
  plain: Answer,
): Promise<Answer> {
  const { targets } = upgrade;
  const edits = editsThatMatter(asking, base, plain);
  const answer = { ...plain, ...(await findingsAfterEdits(asking, plain, edits)) };
  const fateOf = (name: string, workspace?: string): Fate | undefined => {
    const own = targets.filter((target) => target.name === name);
    return (own.find(({ workspaces }) => workspaces.includes(workspace ?? '')) ?? own[0])?.fate;
  };

  const findings = [
    ...answer.findings.filter((finding) => fateOf(finding.package, finding.workspaces[0]) !== 'removed'),
    ...targets.filter(({ fate }) => fate === 'removed').flatMap((target) => removalFindings(target, upgrade, answer)),
  ];
  const broken = new Set(findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(lineOf) : [])));
  // A package that was added or removed has only one version, so its uses can't be compared.
  const isCompared = ({ target, workspace }: Use): boolean => !EXPLANATIONS[fateOf(target, workspace) ?? 'moved'];
  const names = targets.map(({ name }) => name);
  const grounds: Grounds = {
    ...answer,
    findings: sortedBy(findings, ({ level }) => LEVELS.indexOf(level)),
    uses: answer.uses.filter(isCompared).map((use) => (broken.has(lineOf(use)) ? { ...use, gap: undefined } : use)),
    skipped: [...answer.skipped, ...targets.filter(({ fate }) => fate === 'replaced').map(replacedSkip)],
    risks: answer.risks.filter((risk) => risk.targets.some((name) => fateOf(name) !== 'removed')),
    explanations: new Map([
      ...removedUses(names, edits),
      ...answer.explanations,
      ...targets.flatMap(({ name, fate }) => (EXPLANATIONS[fate] ? [[name, EXPLANATIONS[fate]] as const] : [])),
    ]),
  };
  return {
    ...answer,
    ...grounds,
    verdicts: verdictsOf(grounds),
    coverage: coverageOf(grounds.uses, grounds.skipped, grounds.missingNotes),
  };
}

/** The source edits of the branch. Most bots make none, so this first reads only the few files that import a target. */
function editsThatMatter({ project, overlay }: AskingContext, base: Base, { usage, verdicts }: Answer): SourceEdits {
  const importing = new Set(usage.imports.map(({ file }) => file));
  const then = base.texts((path) => importing.has(path));
  const isEdited = (file: string): boolean =>
    inCleanForm(then.get(file) ?? '') !== inCleanForm(readableText(project, file));
  const lacksUse = verdicts.some(({ reasons }) => reasons.some(({ code }) => code === 'no-use-found'));
  if (overlay.size === 0 && !lacksUse && ![...importing].some(isEdited)) return new Map();
  const earlier = base.texts((path) => isCompiled(path) && !path.startsWith('../'));
  const unsaved = [...overlay.keys()].filter(isCompiled).map((path) => [path, earlier.get(path) ?? null] as const);
  return new Map([...unsaved, ...editsSince(earlier, project)]);
}

function replacedSkip({ name, to }: BranchUpgrade['targets'][number]): Skip {
  const message = `The lock keeps ${name} at ${to}, and gives it other content or another source, which apm can't compare.`;
  return { kind: 'package', name, reason: 'unconfirmed', message, targets: [name] };
}
