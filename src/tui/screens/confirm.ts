import type { ApplyPreview } from '../../apply/apply.schema.ts';
import { hasInstallScripts, movingLines, scriptLines } from '../../apply/wording.ts';
import { counted } from '../../host/plain-text.ts';
import type { FixPreview } from '../../library/fix.ts';
import { itemLine } from '../../reports/review-tasks.ts';
import type { ApplyOffer, ApplyState } from '../state/apply-state.ts';
import { owesScriptChoice } from '../state/applying.ts';
import type { State } from '../state/state.ts';
import { type Line, type Span, accent, bad, joined, line, muted, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { applyTitle } from './applied-text.ts';
import { jobText, message } from './job-text.ts';
import { fileEntry } from './plan-entries.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { findingList } from './sites.ts';

export const confirmScreen: Screen = {
  favours: 'neither',
  jobs: ['preview-apply'],
  summary,
  entries: ({ apply }) => (apply.offer?.preview.apply.status === 'ready' ? offerEntries(apply, apply.offer) : []),
  text({ jobs, apply, review }, width) {
    const job = jobs['preview-apply'];
    const title = review.base === null ? 'The plan is already applied.' : 'apm has no edit for this branch.';
    if (!job) return message(title, 'There is nothing to write. esc goes back.', width);
    const meanwhile = apply.withFixes ? 'An edit is kept only where a new check shows its finding gone. ' : '';
    return jobText(job, `${meanwhile}Nothing is written until you confirm.`, width);
  },
  status,
};

function summary(state: State): Line {
  const { offer, withFixes } = state.apply;
  const title = strong(applyTitle(state));
  if (offer?.preview.apply.status !== 'ready') return line(title);
  const { targets, files, breaking, unreviewed, notChecked } = offer.preview.apply;
  const sources = files.filter(({ role }) => role === 'source').length;
  return joined([
    title,
    sources < files.length && counted(targets.length, 'target'),
    withFixes
      ? counted(offer.preview.edits.length, 'edit')
      : sources > 0 && warning(`edits ${counted(sources, 'source file')}`),
    breaking.length > 0 && bad(`✗ ${counted(breaking.length, 'break')}${withFixes ? ' left' : ''}`),
    notChecked.length > 0 && warning('? not checked'),
    unreviewed.length > 0 && warning(`${unreviewed.length} not reviewed`),
  ]);
}

function status({ apply }: State): Line {
  const { offer, runScripts } = apply;
  if (offer?.preview.apply.status !== 'ready') return line(muted('Nothing in your project has changed.'));
  if (owesScriptChoice(apply))
    return line(
      warning('A built package moves. '),
      accent('s'),
      ' runs the install scripts, ',
      accent('i'),
      ' ignores them.',
    );
  const { files, installScripts, installCommand } = offer.preview.apply;
  const scripts = hasInstallScripts(installScripts) && warning(runScripts ? ' with scripts on' : ' with scripts off');
  return line(
    accent('y'),
    ` writes ${counted(files.length, 'file')}${installCommand ? ' and installs' : ''}`,
    scripts,
    '.',
  );
}

function offerEntries({ runScripts, withFixes }: ApplyState, { preview, commandWithScripts }: ApplyOffer): Entry[] {
  const { files, changes, installCommand } = preview.apply;
  const own = files.filter(({ role }) => role !== 'source').map((file) => fileEntry(file, changes));
  const command = runScripts ? commandWithScripts : installCommand;
  return [
    ...group('BUILT TODAY', movingEntries(preview.apply, runScripts)),
    ...group('SOURCE EDITS', withFixes || own.length < files.length ? editEntries(preview) : []),
    ...group('BEFORE YOU APPLY', [...reviewEntries(preview), ...scriptEntries(preview.apply, runScripts)]),
    ...group('FILES', own),
    ...group('THEN', command === null ? [] : [remark('install', muted('$ '), command, installText)]),
  ];
}

function editEntries({ apply, edits }: FixPreview): Entry[] {
  const sources = apply.files.filter(({ role }) => role === 'source');
  if (edits.length + sources.length === 0) {
    const why =
      apply.breaking.length > 0
        ? 'No edit was both backed by evidence and confirmed by a new check, so the breaks are left for you.'
        : 'No breaking finding needs an edit.';
    return [remark('edits', muted('– '), 'No source file changes', (width) => paragraph(why, width))];
  }
  return sources.map((file) => {
    const entry = fileEntry(file, []);
    const reasons = (width: number): Line[] =>
      edits
        .filter((edit) => edit.file === file.path)
        .flatMap((edit) => [
          ...bullets([edit.summary], width),
          ...edit.evidence.flatMap((text) => paragraph(`Evidence: ${text}`, width, 'muted', '  ')),
        ]);
    return {
      ...entry,
      detail: (width, state) =>
        blocks(entry.detail(width, state), section('Mends, as a new check confirms', reasons(width))),
    };
  });
}

function reviewEntries({ apply, suggestions }: FixPreview): Entry[] {
  const { breaking, unreviewed, needsWork, notChecked, warnings } = apply;
  const listed = (id: string, glyph: Span, label: string, texts: string[]): Entry[] =>
    texts.length > 0 ? [remark(id, glyph, label, (width) => bullets(texts, width))] : [];
  const messages = warnings.map((each) => each.message);
  const breaks = remark('breaking', bad('✗ '), counted(breaking.length, 'breaking finding'), (width) =>
    findingList(breaking, width, suggestions),
  );
  return [
    ...(breaking.length > 0 ? [breaks] : []),
    ...listed('unchecked', warning('? '), `${counted(notChecked.length, 'target')} not checked for breaks`, notChecked),
    ...listed(
      'unreviewed',
      muted('○ '),
      `${counted(unreviewed.length, 'item')} not reviewed`,
      unreviewed.map(itemLine),
    ),
    ...listed(
      'work',
      warning('! '),
      `${counted(needsWork.length, 'item')} marked as needing work`,
      needsWork.map(itemLine),
    ),
    ...listed('warnings', warning('! '), counted(warnings.length, 'warning'), messages),
  ];
}

function movingEntries({ installScripts }: ApplyPreview, runScripts: boolean | undefined): Entry[] {
  if (installScripts.moving.length === 0) return [];
  const packages = counted(installScripts.moving.length, 'package');
  const fate = runScripts ? 'will be built again' : 'will be left unbuilt';
  const label = runScripts === undefined ? `Build ${packages} again?` : `${packages} ${fate}`;
  const advice =
    'These move, and what install scripts made of them is lost. s runs the scripts on this machine. i leaves these unbuilt, and the project may not start until you rebuild.';
  return [
    remark('moving', runScripts ? muted('– ') : warning('! '), label, (width) => [
      ...paragraph(advice, width),
      ...bullets(movingLines(installScripts), width),
    ]),
  ];
}

function scriptEntries({ installScripts }: ApplyPreview, runScripts: boolean | undefined): Entry[] {
  if (!hasInstallScripts(installScripts)) return [];
  const skipped = runScripts === undefined && installScripts.moving.length > 0 ? 'await your choice' : 'are skipped';
  const added = installScripts.packages.filter(({ isNew }) => isNew).length;
  const label = `Install scripts ${runScripts ? 'will run' : skipped}${added > 0 ? ` (${added} new)` : ''}`;
  const advice = runScripts
    ? 'These will run their own code on this machine. s skips them.'
    : 'What does not move stays as it was built. Skipping them can leave the rest unusable. s runs them.';
  return [
    remark('scripts', warning('! '), label, (width) => [
      ...paragraph(advice, width),
      ...bullets(scriptLines(installScripts), width),
    ]),
  ];
}

function installText(width: number): Line[] {
  const text = 'If the install fails or you stop it, the old files are restored. Otherwise the result is verified.';
  return paragraph(text, width);
}

function remark(id: string, glyph: Span, label: string, text: (width: number) => Line[]): Entry {
  return {
    id,
    words: label,
    label: () => line(glyph, label),
    detail: (width) => [...paragraph(label, width, 'strong'), ...text(width)],
  };
}
