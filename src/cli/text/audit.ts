import { SEVERITIES } from '../../advisories/advisory.ts';
import { countedAdvisories } from '../../advisories/wording.ts';
import { groupBy, sortedBy } from '../../host/collections.ts';
import { counted, firstFew, plainLine, shellWord, workspaceInWords } from '../../host/plain-text.ts';
import { VERDICT_GLYPHS, verdictSentences, worstFirst } from '../../impact/verdict-wording.ts';
import type { AuditReport, AuditedAdvisory } from '../../library/audit.schema.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { describeHold } from '../../project/holds/hold.ts';
import { freshnessLines } from './freshness.ts';
import { indented, paragraphs } from './layout.ts';

type Group = [AuditedAdvisory, ...AuditedAdvisory[]];

const CHAINS_SHOWN = 2;

const KIND_WORDS = {
  lock: 'in the lock alone',
  parent: 'through a parent',
  range: 'outside its declared range',
  major: 'a major',
};

export function auditText(report: AuditReport): string {
  const { advisories, unknown, warnings, skipped } = report;
  const byVersion = [...groupBy(advisories, (one) => `${one.root} ${labelOf(one)}`).values()];
  const unpublished = skipped.map(({ name }) => name);
  return paragraphs([
    [headline(report), ...unknown.map(({ message }) => plainLine(message))],
    ...sortedBy(byVersion, ([{ production }]) => Number(!production)).map(versionLines),
    [
      ...(unpublished.length > 0 ? [`Not from a registry, so not covered: ${firstFew(unpublished, 5)}.`] : []),
      ...warnings.map(({ message }) => `Warning: ${message}`),
      ...freshnessLines(report.freshness),
    ].map(plainLine),
    nextSteps(advisories),
  ]);
}

function headline({ advisories, audited, availability }: AuditReport): string {
  const versions = counted(audited, 'locked version');
  if (advisories.length > 0) {
    const bySeverity = groupBy(advisories, ({ severity }) => severity);
    const tally = SEVERITIES.flatMap((word) => (bySeverity.has(word) ? `${bySeverity.get(word)?.length} ${word}` : []));
    const shipped = advisories.filter(({ production }) => production).length;
    return `✗ ${countedAdvisories(advisories.length)} (${tally.join(', ')}), ${shipped || 'none'} in production.`;
  }
  if (availability === 'known')
    return `✓ No advisory is listed for ${audited === 1 ? 'the' : 'any of the'} ${versions}.`;
  return audited === 0
    ? '? Whether the project is vulnerable is unknown.'
    : `? Only ${versions} got an answer, with no advisory.`;
}

function versionLines(advisories: Group): string[] {
  const [{ name, version, production, chains, productionChain, root }] = advisories;
  const shortest = sortedBy(chains, (chain) => (String(chain) === String(productionChain) ? 0 : chain.length));
  const via = shortest.slice(0, CHAINS_SHOWN).map(chainLine);
  const more = chains.length > CHAINS_SHOWN ? [`and ${counted(chains.length - CHAINS_SHOWN, 'more chain')}`] : [];
  const byCure = groupBy(advisories, ({ fix, noCure }) => `${fix} ${noCure?.message}`);
  return [
    `${name} ${version}, ${production ? 'in production' : 'for development only'}${root === '.' ? '' : `, in ${root}`}`,
    ...indented([...via, ...more]),
    ...[...byCure.values()].flatMap((same) => indented([...same.flatMap(advisoryLines), ...cureLines(same[0])])),
  ].map(plainLine);
}

/** The direct dependency and the nearest parent. `--json` has the rest. */
function chainLine([workspace = '.', ...path]: string[]): string {
  const [first, ...above] = path.slice(0, -1);
  if (first === undefined) return `declared in ${workspaceInWords(workspace)}`;
  const shown = [first, ...(above.length > 1 ? ['…'] : []), ...above.slice(-1)];
  return `through ${shown.join(' → ')}${workspace === '.' ? '' : `, in ${workspace}`}`;
}

function advisoryLines({ severity, title, url }: AuditedAdvisory): string[] {
  return [`${severity.padEnd(10)}${title}`, ...(url ? [' '.repeat(10) + url] : [])];
}

function cureLines({ fix, cure, noCure }: AuditedAdvisory): string[] {
  const labelled = (label: string, [first, ...rest]: string[]): string[] => [
    label.padEnd(10) + first,
    ...rest.map((line) => ' '.repeat(10) + line),
  ];
  if (!cure) return labelled('no cure', [noCure?.message ?? '']);
  const { kind, verdict, verdicts, held, blockers, afterwards } = cure;
  const [worst] = worstFirst(verdicts);
  const why = worst && verdict !== 'clear' ? verdictSentences({ ...worst, installs: null }).slice(0, 1) : [];
  const outcome = verdict ? `: ${VERDICT_GLYPHS[verdict]} ${verdict}` : '';
  return labelled('cure', [
    `${fix.map(shellWord).join(' ')} (${KIND_WORDS[kind]})${outcome}`,
    ...why.map((sentence) => (verdicts.length > 1 ? `${worst?.name}: ${sentence}` : sentence)),
    ...(afterwards.length > 0 ? [`Once that is applied, plan ${afterwards.map(shellWord).join(' ')}.`] : []),
    ...(held ? [`${held.name} is ${describeHold(held)}, which hides this cure.`] : []),
    ...blockers.slice(0, 1).map(({ message }) => `Blocked: ${message}`),
  ]);
}

function nextSteps(advisories: AuditedAdvisory[]): string[] {
  const taken = advisories.filter(({ cure }) => cure?.isRoutine).length;
  const [easiest] = sortedBy(
    advisories.flatMap(({ cure, fix }) => (cure && !cure.isRoutine && cure.blockers.length === 0 ? { cure, fix } : [])),
    ({ cure }) => Number(cure.verdict !== 'clear'),
  );
  const selected = plainLine(`apm plan --secure ${easiest?.fix.map(shellWord).join(' ')}`);
  return [
    ...(taken > 0 ? [`\`apm plan --secure\` takes the cures for ${taken} of ${advisories.length}.`] : []),
    ...(easiest ? [`To take ${taken > 0 ? 'another' : 'a'} cure, select it, as in: ${selected}`] : []),
  ];
}
