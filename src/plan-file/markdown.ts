import { advisorySummary, advisorySentences } from '../advisories/wording.ts';
import { counted } from '../host/plain-text.ts';
import type { ImpactMap } from '../impact/map/impact-map.schema.ts';
import { TRIAGE_MEANINGS, quotationsOf, someOf } from '../impact/map/wording.ts';
import { verdictSentences } from '../impact/verdict-wording.ts';
import type { Verdict } from '../impact/verdict.schema.ts';
import type { Blocker, Target } from '../plan/resolution.schema.ts';
import { markdownCode as code, markdownText as text } from './markdown-text.ts';
import type { Plan, Review } from './plan.schema.ts';
import { type ReviewTask, reviewCaveats, reviewSections } from './review-tasks.ts';

/** A pull-request description whose task boxes follow the review's marks. No text in the plan can act as Markdown. */
export function planMarkdown(plan: Plan): string {
  const { status, targets, blockers, warnings, unknown, review, advisories, fingerprint } = plan;
  const blocks = [
    [`## ${status === 'blocked' ? 'Blocked: ' : ''}${titleOf(targets)}`],
    targetTable(targets),
    ...section('Blockers', blockers.flatMap(blockerLines)),
    ...section(
      'Impact',
      review.verdicts.map(verdictLine),
      [coverageLine(review)],
      reviewCaveats(plan).map(bullet),
      ...mapBlocks(review),
    ),
    ...reviewSections(plan).flatMap(({ title, tasks }) => section(title, tasks.flatMap(taskLines))),
    ...section('Risks', (review.impactMap?.riskAreas ?? []).map(riskLine)),
    ...(advisories
      ? section('Advisories', advisorySummary(advisories).map(text), advisorySentences(advisories).map(bullet))
      : []),
    ...section('Warnings', [
      ...warnings.map(({ message }) => bullet(message)),
      ...unknown.map(({ name, message }) => `- ${code(name)} could not be looked up: ${text(message)}`),
    ]),
    ...section('Files', fileLines(plan)),
    [`Plan ${code(fingerprint)}`],
  ];
  const paragraphs = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${paragraphs.join('\n\n')}\n`;
}

function section(title: string, ...blocks: string[][]): string[][] {
  return blocks.some((lines) => lines.length > 0) ? [[`### ${title}`], ...blocks] : [];
}

function bullet(sentence: string): string {
  return `- ${text(sentence)}`;
}

function titleOf(targets: Target[]): string {
  const [first] = targets;
  if (!first) return 'No package moves';
  const names = new Set(targets.map(({ name }) => name));
  const isOneMove = targets.every(({ name, to }) => name === first.name && to === first.to);
  return isOneMove ? `Move ${code(first.name)} to ${text(first.to)}` : `Move ${counted(names.size, 'package')}`;
}

function targetTable(targets: Target[]): string[] {
  if (targets.length === 0) return [];
  const rows = targets.map(({ name, from, to, workspaces, reason }) => [
    code(name),
    text(from),
    text(to),
    workspaces.map(code).join(', '),
    text(reason),
  ]);
  const header = ['Package', 'From', 'To', 'Workspaces', 'Why'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

function blockerLines({ code: kind, message, remedy, fallback }: Blocker): string[] {
  return [
    `- ${code(kind)}: ${text(message)}`,
    ...(remedy.length > 0 ? [`  - Remedy: also select ${remedy.map(code).join(', ')}`] : []),
    ...(fallback ? [`  - Fallback: select ${code(fallback)}`] : []),
  ];
}

function verdictLine(verdict: Verdict): string {
  const { name, from, to } = verdict;
  return `- ${code(name)} ${text(from)} → ${text(to)}: **${verdict.verdict}**. ${text(verdictSentences(verdict).join(' '))}`;
}

function coverageLine({ status, coverage, notChecked }: Review): string {
  if (status === 'not checked' || !coverage) return 'Not checked: nothing is known about the lines that this breaks.';
  const rest = notChecked.length > 0 ? ` Not checked: ${notChecked.map(code).join(', ')}.` : '';
  return `Checked ${coverage.checked} of ${counted(coverage.uses, 'use')}.${rest}`;
}

function mapBlocks({ impactMap, impactMapConfirmed }: Review): string[][] {
  if (!impactMap) return [];
  const { triage, cascadingEffects, migrations } = impactMap;
  const effects = cascadingEffects.map(({ description, affected }) =>
    bullet(affected.length > 0 ? `${description} (${someOf(affected)})` : description),
  );
  const quotations = quotationsOf(migrations).map(
    ({ topic, package: name, excerpt }) => `- ${topic} note of ${code(name)}: "${text(excerpt)}"`,
  );
  return [
    [`Triage: **${triage}**. ${TRIAGE_MEANINGS[triage]}`],
    [...effects, ...quotations],
    [`Impact map: ${impactMapConfirmed ? 'confirmed' : 'not confirmed'}.`],
  ];
}

function taskLines({ package: name, ...task }: ReviewTask): string[] {
  const more = task.moreSites > 0 ? ` and ${task.moreSites} more` : '';
  const details = [
    task.quotation && `Quoted: "${text(task.quotation)}"`,
    task.basis && `Basis: ${text(task.basis)}`,
    task.sites.length > 0 && `At ${task.sites.map(code).join(', ')}${more}`,
    task.note && `Note: ${text(task.note)}`,
  ];
  return [
    `- [${task.isDone ? 'x' : ' '}] ${code(name)}: ${text(task.text)}${task.verdict ? ` **(${task.verdict})**` : ''}`,
    ...details.flatMap((detail) => (detail ? [`  - ${detail}`] : [])),
  ];
}

function riskLine({ severity, description, mitigation }: ImpactMap['riskAreas'][number]): string {
  return `- **${severity}**: ${text(description)} ${text(mitigation)}`;
}

function fileLines({ files, targets, changes }: Plan): string[] {
  const edits = targets.flatMap(({ name, edits: own }) => own.map((edit) => ({ name, ...edit })));
  return files.map(({ path, role }) => {
    const own = edits.filter(({ file }) => file === path);
    const summary =
      role === 'lock'
        ? `${counted(changes.length, 'package')} changed`
        : own.map(({ name, before, after }) => `${code(name)} ${code(before)} → ${code(after)}`).join(', ');
    return `- ${code(path)}: ${summary}`;
  });
}
