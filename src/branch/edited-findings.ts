import { groupBy, remembered, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import { sourceLines } from '../host/text-form.ts';
import type { Analysis, Answer } from '../impact/analysis.ts';
import { bySite, lineOf } from '../impact/detection.ts';
import type { Finding, Site } from '../impact/findings.schema.ts';
import { filesLeadingTo } from '../impact/map/graph/import-graph.ts';
import type { Project } from '../project/project.ts';
import { readableText } from '../project/readable-text.ts';
import type { SourceEdits } from './source-edits.ts';

/** The context in which a question was asked, for asking further ones. */
export interface AskingContext {
  project: Project;
  analysis: Analysis;
  task: Task;
  overlay: Map<string, string | null>;
}

const WRONG_EDIT = 'The source was edited here or on the way here, and this does not work with the new version.';

/**
 * The findings for source that was edited along with an upgrade.
 *
 * A check normally reports what works with the old version and fails with the new. But edited source may fail with the
 * old version too. That would hide a wrong repair, and make an old fault behind a right repair look new. So in edited
 * files every fault counts, except those that the earlier source had with the earlier versions.
 */
export async function findingsAfterEdits(
  { project, analysis, task, overlay }: AskingContext,
  answer: Answer,
  edits: SourceEdits,
): Promise<Pick<Answer, 'findings' | 'changes'>> {
  const { upgrade, usage, uses } = answer;
  const edited = sortedUnique(usage.imports.map(({ file }) => file).filter((file) => edits.has(file)));
  if (edited.length === 0) return answer;
  const leading = await filesLeadingTo(project, edited, task);
  const reached = sortedUnique([...edited, ...leading.map(({ path }) => path)]);
  const today = new Map(reached.map((file) => [file, overlay.get(file) ?? readableText(project, file)]));
  const strict = await analysis.ask({ upgrade, overlay, edited: reached });

  const told = new Set(answer.findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(lineOf) : [])));
  // The compiler also reports mistakes that have nothing to do with a package.
  const atPackage = new Set(uses.filter(({ gap }) => gap?.reason === 'error-in-both').map(lineOf));
  const hidden = withSites(
    strict.findings.filter(({ level }) => level === 'breaking'),
    ({ failsBuild }, site) => !told.has(lineOf(site)) && (!failsBuild || atPackage.has(lineOf(site))),
  ).map((finding) => ({ ...finding, proof: WRONG_EDIT }));
  const findings = merged([...answer.findings, ...hidden]);
  const changes = new Map([...strict.changes, ...answer.changes]);
  if (!findings.some(({ level, sites }) => level === 'breaking' && sites.some(({ file }) => today.has(file))))
    return { findings, changes };

  const earlier = new Map([...today, ...edits]);
  const unmoved = { ...upgrade, after: upgrade.before };
  const standing = await analysis.ask({ upgrade: unmoved, overlay: edits, edited: [...earlier.keys()] });
  const [faultThen, faultNow] = [faultsIn(earlier), faultsIn(today)];
  const old = groupBy(
    standing.findings.flatMap((finding) => finding.sites.map((site) => faultThen(finding, site))),
    (fault) => fault,
  );
  // Each old fault accounts for at most one of today's.
  const isNew = (finding: Finding, site: Site): boolean =>
    !today.has(site.file) || old.get(faultNow(finding, site))?.pop() === undefined;
  return { findings: withSites(findings, isNew), changes };
}

/**
 * Identifies a fault by the text of its line, so that it is recognised after the line has moved or the file was
 * renamed.
 */
function faultsIn(texts: Map<string, string | null>): (finding: Finding, site: Site) => string {
  const lines = new Map<string, string[]>();
  return ({ level, symbol }, { file, line }) =>
    `${level} ${symbol} ${remembered(lines, file, () => sourceLines(texts.get(file) ?? ''))[line - 1]?.trim()}`;
}

function withSites(findings: Finding[], isKept: (finding: Finding, site: Site) => boolean): Finding[] {
  return findings.flatMap((finding) => {
    const sites = finding.sites.filter((site) => isKept(finding, site));
    return sites.length > 0 || !finding.impacted ? { ...finding, sites } : [];
  });
}

/** One finding for each cause. */
export function merged(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ id }) => id).values()].map((same) => ({
    ...same[0],
    impacted: same.some(({ impacted }) => impacted),
    workspaces: sortedUnique(same.flatMap(({ workspaces }) => workspaces)),
    sites: uniqueBy(bySite(same.flatMap(({ sites }) => sites)), lineOf),
  }));
}
