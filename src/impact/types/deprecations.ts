import { type Node, isIdentifier, isImportSpecifier } from 'typescript/ast';
import { tagText } from '../deprecation-tag.ts';
import { type Symptom, tagNote } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { calleesAround } from './declarations.ts';

const DEPRECATION_CODES = [6385, 6387];

export function deprecations({ workspace, programs: { after }, files }: Compilation): Symptom[] {
  const suggestions = files.length === 0 ? [] : after.program.getSuggestionDiagnostics(files);
  return suggestions.flatMap(({ code, fileName, pos, relatedInformation }): Symptom | [] => {
    const comment = relatedInformation?.[0];
    if (!DEPRECATION_CODES.includes(code) || !fileName || !comment?.fileName) return [];
    const owner = after.mount.packageAt(comment.fileName);
    const mover = workspace.moverOf(owner?.name);
    if (!owner || !mover || mover.relation === 'above') return [];
    const token = after.tokenAt(fileName, pos);
    const name = nameAt(token)?.getText() ?? 'this';
    const tag = tagText(after.mount.read(comment.fileName)?.slice(comment.pos, comment.end + 4000) ?? '');
    return {
      target: mover.target,
      level: 'deprecated',
      basis: 'types',
      change: { kind: 'deprecated', name, tag, packageName: mover.relation === 'below' ? owner.name : null },
      proof: `Its declaration is marked @deprecated${tag ? `: ${tag}` : '.'}`,
      note: tagNote(tag),
      sites: [workspace.siteAt(sourcePathOf(fileName, after.mount), pos, token?.end)],
    };
  });
}

/** An import that is marked `type` is reported at that keyword. */
function nameAt(token: Node | undefined): Node | undefined {
  if (token && isImportSpecifier(token)) return token.propertyName ?? token.name;
  return token && isIdentifier(token) ? token : calleesAround(token)[0];
}
