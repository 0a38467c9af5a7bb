import { initSync, parse } from 'cjs-module-lexer';
import type { Symptom } from '../detection.ts';
import type { Mount } from '../mount/mount.ts';
import { resolveModule } from '../../modules/resolve.ts';
import type { LoadObservation, MemberObservation } from '../symbolic/observe/observations.ts';
import { type Executions, siteOf, statementOf } from './executions.ts';

/** Node only allows named imports from a CommonJS file if its lexer finds those exports in the text. */
export function namedImportChanges(runs: Executions): Symptom[] {
  const { machines, workspace } = runs;
  return [...machines.after.observer.loads.values()].flatMap((now) => {
    const members = now.loader === 'import' ? namedImportsAt(runs, now) : [];
    const offered = members.length > 0 && importableNames(workspace.mounts.after, now);
    const unseen = offered ? members.filter(({ name }) => !offered.has(name)) : [];
    const was = unseen.length > 0 && machines.before.observer.loads.get(now.node);
    if (!was) return [];
    const today = importableNames(workspace.mounts.before, was);
    return unseen
      .filter(({ name }) => (today?.has(name) ?? true) || workspace.isEdited(now.source.path))
      .map((member) => symptomOf(runs, now, member));
  });
}

/** The named imports that are used as values and that exist. Missing ones are reported elsewhere. */
function namedImportsAt({ machines }: Executions, load: LoadObservation): MemberObservation[] {
  const statement = statementOf(load);
  const specifiers = statement && 'specifiers' in statement ? (statement.specifiers ?? []) : [];
  return specifiers
    .flatMap((specifier) => machines.after.observer.members.get(specifier) ?? [])
    .filter(({ name, worked }) => worked && name !== 'default');
}

/** Undefined where the rule does not apply, or the file can't be lexed. */
function importableNames(mount: Mount, { loaded }: LoadObservation): Set<string> | undefined {
  if (loaded?.target === undefined || loaded.loader !== 'require') return undefined;
  initSync();
  const names = new Set<string>();
  const files = new Set([loaded.path]);
  for (const path of files) {
    const lexed = lex(mount.read(path) ?? '');
    if (!lexed) return undefined;
    for (const name of lexed.exports) names.add(name);
    for (const specifier of lexed.reexports) {
      const found = resolveModule(mount, path, specifier, 'require');
      if (found.kind === 'file') files.add(found.path);
    }
  }
  return names;
}

function lex(text: string): ReturnType<typeof parse> | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function symptomOf(runs: Executions, load: LoadObservation, member: MemberObservation): Symptom {
  const { target, name } = member;
  return {
    target,
    level: 'breaking',
    basis: 'code',
    change: { kind: 'export-removed', name, module: load.name, now: 'undetected' },
    proof: `The new ${load.name} is CommonJS, and sets ${name} in a way that Node does not detect as a named export. Its default import has it.`,

    sites: [siteOf(runs, member)],
  };
}
