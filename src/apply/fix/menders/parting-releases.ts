import { declared, parameterNamesOf, signaturesOf } from '../evidence/signatures.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import { inlineWrappers } from './inlining.ts';
import { moveImports } from './modules.ts';
import { renameMembers } from './names.ts';
import { type Draft, type Spot, ownersOf } from './spot.ts';

/**
 * An upgrade can skip the release in which a name was only a wrapper or an alias of its successor. This looks for the
 * edit as if the project had that release.
 */
export async function throughPartingReleases(spot: Spot): Promise<Draft[]> {
  const { clues, finding, file, name, versions } = spot;
  if (!versions) return [];
  const formsIn = ({ code }: PackageSurface): string[] =>
    declared(signaturesOf(code.on(ownersOf(spot), name), code)).map(parameterNamesOf);
  const today = formsIn(versions.before);
  const drafts: Draft[] = [];
  for (const before of await clues.partingReleasesOf(finding.package, file.path)) {
    if (before.code.named(name).length === 0) break;
    const forms = formsIn(before);
    const isSame = today.length === 0 ? forms.length === 0 : today.some((form) => forms.includes(form));
    const change = isSame ? undefined : `${name} took other arguments in ${before.version} than it does today.`;
    for (const mender of [renameMembers, moveImports, inlineWrappers]) {
      for (const draft of await mender({ ...spot, versions: { ...versions, before } })) {
        const evidence = draft.evidence.map((text, index) => (index === 0 ? `in ${before.version}, ${text}` : text));
        drafts.push({ ...draft, evidence, doubt: draft.doubt ?? change });
      }
    }
  }
  return drafts;
}
