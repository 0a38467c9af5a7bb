import type { VersionsReport } from '../../candidates/list.schema.ts';
import { counted } from '../../host/plain-text.ts';
import { placeOf } from '../state/changes.ts';
import { lockedVersions, versionInQuestion } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import { type Line, accent, good, joined, line, muted, spread, strong, warning } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';
import { jobText, message } from './job-text.ts';
import { moveTitle } from './moves.ts';
import type { Entry, Screen } from './screen.ts';
import { coverageText, fullVerdict, rowVerdict } from './verdict.ts';

type Release = VersionsReport['versions'][number];

export const versionsScreen: Screen = {
  favours: 'list',
  isMenu: true,
  jobs: ['versions'],
  summary: ({ list: { picker } }) =>
    line('Pick a version of ', strong(picker?.row.name ?? ''), muted(` · now ${picker?.row.current ?? 'unknown'}`)),
  entries(state) {
    const { picker } = state.list;
    if (!picker) return [];
    const { row, versions } = picker;
    const isFiltered = placeOf(state).filter !== '';
    const own = [row.current, versionInQuestion(state.list, row)];
    // Some packages have thousands of nightly builds.
    const shown = versions.filter(
      ({ prerelease, tags, version }) => isFiltered || !prerelease || tags.length > 0 || own.includes(version),
    );
    return shown.map((release) => releaseEntry(state, row, release));
  },
  text: ({ jobs }, width) =>
    jobs.versions
      ? jobText(jobs.versions, 'With their dates, from the registry.', width)
      : message('There is no stable version.', '/ searches the prereleases, and esc goes back.', width),
  status: (state) =>
    line(
      state.list.picker?.versions.some(({ prerelease }) => prerelease) &&
        muted('A filter also finds untagged prereleases.'),
    ),
};

function releaseEntry({ list }: State, row: Row, release: Release): Entry {
  const { version, publishedAt, node, deprecated, withheld } = release;
  const report = list.checks.get(row.id)?.get(version);
  const date = publishedAt?.slice(0, 10);
  const remarks = (): Line =>
    joined([
      report && rowVerdict(report, row.name),
      list.choices.get(row.id) === version && accent('selected'),
      lockedVersions(row).includes(version) ? strong('current') : release.inRange && good('in range'),
      ...release.tags,
      deprecated !== null && warning('deprecated'),
      withheld && warning('too new'),
    ]);
  return {
    id: version,
    words: [version, ...release.tags].join(' '),
    label: () => line(version.padEnd(14), muted(`  ${date ?? ''}`.padEnd(14)), remarks()),
    detail: (width) => [
      ...moveTitle(row.name, row.current, version, width),
      ...paragraph(
        `${date ? `Released ${date}` : 'Release date unknown'}${node ? ` · needs Node ${node}` : ''}`,
        width,
        'muted',
      ),
      ...(deprecated === null ? [] : paragraph(`Deprecated: ${deprecated}`, width, 'plain', warning('! '))),
      ...(withheld ? paragraph('It is younger than the minimum release age.', width, 'plain', warning('! ')) : []),
      ...(report ? [fullVerdict(report), ...paragraph(coverageText(report.coverage), width, 'muted')] : []),
    ],
  };
}

export const transitiveScreen: Screen = {
  favours: 'list',
  isMenu: true,
  jobs: ['transitive'],
  summary: ({ list }) =>
    joined([
      strong('Pick a transitive package'),
      list.transitive.length > 0 && muted(`${counted(list.transitive.length, 'package')} in the lock`),
    ]),
  entries: ({ list }) =>
    list.transitive.map(({ id, name, current }) => ({
      id,
      words: name,
      label: (width) => spread(name, muted(current ?? ''), Math.min(width, 72)),
      detail: (width) => [
        ...moveTitle(name, current, null, width),
        ...paragraph(
          'No workspace declares it. Only the lock moves, and the version must fit the ranges of its parents.',
          width,
          'muted',
        ),
      ],
    })),
  text: ({ jobs }, width) =>
    jobs.transitive
      ? jobText(jobs.transitive, 'For the packages that no workspace declares.', width)
      : message('No lock here holds a transitive package.', 'esc goes back.', width),
};

export const rootsScreen: Screen = {
  favours: 'list',
  isMenu: true,
  summary: () => line(strong('Open an install root')),
  entries: ({ list }) =>
    (list.report?.project.roots ?? []).map((path) => ({
      id: path,
      words: path,
      label: () =>
        joined([path, path === '.' && muted('the top of the project'), path === list.root && accent('open')]),
      detail: (width) =>
        paragraph(
          'Each root has its own lock, and a plan covers one root. Opening another clears the selection.',
          width,
          'muted',
        ),
    })),
  text: () => [],
};
