import { oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { ImpactMap } from '../../impact/map/impact-map.schema.ts';
import { TRIAGE_MEANINGS, quotationsOf } from '../../impact/map/wording.ts';
import type { Plan, Review } from '../../plan-file/plan.schema.ts';
import { placeOf } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import { bad, good, joined, line, muted, span, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, quotation, section } from '../text/paragraph.ts';
import type { Tone } from '../text/theme.ts';
import { treeEntries } from './impact-tree.ts';
import { message } from './job-text.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { findingList } from './sites.ts';
import { CHECK_JOBS, coverageStatus, uncheckedText } from './unchecked-plan.ts';
import { type CheckedPackage, planTally, upgradeLabel, upgradesOf } from './upgrades.ts';
import { coverageText, verdictList } from './verdict.ts';

const TRIAGE_TONES: Record<ImpactMap['triage'], Tone> = {
  cosmetic: 'plain',
  contained: 'warning',
  cascading: 'bad',
  unknown: 'warning',
};

const SEVERITY = { high: bad('high   '), medium: warning('medium '), low: muted('low    ') };

/** A longer tree of files would bury the upgrades and the risks. */
const UNFOLDED_ROWS = 24;

export const mapScreen: Screen = {
  favours: 'neither',
  jobs: CHECK_JOBS,
  summary({ review: { plan } }) {
    if (!plan?.review.impactMap) return line(strong('Impact map'));
    return joined([strong('Impact map'), planTally(plan), plan.review.impactMapConfirmed && good('confirmed')]);
  },
  entries(state) {
    const parts = state.review.plan && partsOf(state.review.plan);
    if (!parts) return [];
    const isFolded = isLargeMap(state) && !placeOf(state).unfolded;
    return [...parts.overview, ...(isFolded ? [parts.fold] : parts.whole)];
  },
  text: (state, width) =>
    uncheckedText(state, width) ?? message('This plan has no impact map.', 'enter goes on to the findings.', width),
  status: coverageStatus,
};

export function isLargeMap({ review: { plan } }: State): boolean {
  return plan !== null && (partsOf(plan)?.whole.length ?? 0) > UNFOLDED_ROWS;
}

const partsOf = oncePer((plan: Plan): { overview: Entry[]; whole: Entry[]; fold: Entry } | null => {
  const { review } = plan;
  const map = review.impactMap;
  if (!map) return null;
  const files = counted(map.modules.filter(({ kind }) => kind === 'file').length, 'file');
  const title = `f shows ${files}, the risks and the migrations`;
  const risks = map.riskAreas.map(({ description }) => description);
  return {
    overview: [triageEntry(review, map), ...upgradesOf(plan).map((upgrade) => upgradeEntry(upgrade, map))],
    whole: [...group('FILES', treeEntries(review, map)), ...consequences(review, map)],
    fold: {
      id: 'fold',
      words: 'files risks migrations',
      label: () => line(muted(title)),
      detail: (width) => blocks(paragraph(`${title}.`, width), section('Risks', bullets(risks, width))),
    },
  };
});

function upgradeEntry(upgrade: CheckedPackage, { modules }: ImpactMap): Entry {
  const { name, verdict, verdicts, findings } = upgrade;
  const description = modules.find(({ kind, path }) => kind === 'package' && path === name)?.description;
  return {
    id: `upgrade ${name}`,
    words: `${name} ${verdict}`,
    label: (width) => upgradeLabel(upgrade, width),
    detail: (width) =>
      blocks(
        verdicts.length > 0 ? verdictList(verdicts, width) : paragraph(description ?? name, width),
        findingList(findings, width),
      ),
  };
}

function triageEntry({ verdicts, coverage, impactMapConfirmed }: Review, { triage }: ImpactMap): Entry {
  const title = line(strong('Impact: '), span(triage, TRIAGE_TONES[triage]));
  const ask = impactMapConfirmed
    ? 'You have confirmed this map.'
    : 'Read the map, then confirm it with enter. The plan records that.';
  return {
    id: 'triage',
    words: triage,
    label: () => title,
    detail: (width) =>
      blocks(
        [title, ...paragraph(`${TRIAGE_MEANINGS[triage]} ${coverageText(coverage)}`, width)],
        verdictList(
          verdicts.filter(({ verdict }) => verdict !== 'clear'),
          width,
        ),
        paragraph(ask, width, 'muted'),
      ),
  };
}

function consequences({ findings }: Review, { riskAreas, cascadingEffects, migrations }: ImpactMap): Entry[] {
  const risks = riskAreas.map(({ severity, description, mitigation }, index): Entry => ({
    id: `risk ${index}`,
    words: description,
    label: () => line(SEVERITY[severity], description),
    detail: (width) => [
      ...paragraph(description, width, 'strong'),
      ...paragraph(mitigation, width, 'plain', muted('To do: ')),
    ],
  }));
  const effects = cascadingEffects.map(({ source, affected, description }, index): Entry => ({
    id: `effect ${index}`,
    words: [source, ...affected].join(' '),
    label: () => line(description),
    detail: (width) =>
      blocks(paragraph(description, width, 'strong'), section(`From ${source}`, bullets(affected, width))),
  }));
  const changes = migrations.breakingChanges.map((change, index): Entry => ({
    id: `migration ${index}`,
    words: change.description,
    sites: findings.find(({ id }) => id === change.finding)?.sites.slice(0, 1),
    label: () => line(SEVERITY[change.severity], change.description),
    detail: (width) => [
      ...paragraph(change.description, width, 'strong'),
      line(muted(`In ${counted(change.workspaces.length, 'workspace')}: ${change.workspaces.join(', ')}`)),
      ...(change.evidenceRef
        ? quotation(change.strategy, width)
        : paragraph(change.strategy, width, 'plain', muted('Strategy: '))),
    ],
  }));
  const quotations = quotationsOf(migrations).map(({ topic, package: name, excerpt }, index): Entry => ({
    id: `quotation ${index}`,
    words: `${name} ${excerpt}`,
    label: () => line(muted(`${topic}  `), excerpt),
    detail: (width) => [joined([strong(name), muted(topic)]), ...quotation(excerpt, width)],
  }));
  return [
    ...group('RISKS', risks),
    ...group('CASCADING EFFECTS', effects),
    ...group('MIGRATIONS', changes),
    ...group("IN THE MAINTAINERS' WORDS", quotations),
  ];
}
