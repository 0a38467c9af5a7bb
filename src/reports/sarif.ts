import { sortedUnique } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import { ownVersion } from '../host/own-version.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { type Remark, remarksOf } from './remarks.ts';
import { SourceLines } from './sources.ts';

const RULES: Record<Remark['rule'], string> = {
  'module-unloadable': "A module can't be imported",
  'module-format': 'A module changes its format',
  'bundler-refuses': 'The bundler is too old for a module',
  'types-missing': 'A module has no types',
  'export-removed': 'An export is gone',
  'member-removed': 'A member is gone',
  'global-removed': 'A global is gone',
  'option-removed': 'An option is gone',
  'markup-removed': "A component's prop, event or slot is gone",
  'assignment-refused': "A member can't be assigned",
  'not-callable': "A value can't be called this way",
  'call-throws': 'A call throws',
  'argument-changed': 'An argument has another meaning',
  'argument-unfit': 'An argument lacks what the new version needs',
  'parameter-removed': 'A callback loses an argument',
  'result-changed': 'A call returns something else',
  'behaviour-changed': 'A call does something else',
  'type-changed': 'A type no longer fits',
  'types-lost': 'Values lose their types',
  'declarations-refused': "A package's types do not compile",
  'compiler-error': 'The new compiler reports an error',
  'command-removed': 'A command is gone',
  'flag-removed': 'A flag is gone',
  'command-fails': 'A command fails',
  'config-unread': 'A config is no longer read',
  'setting-refused': 'A setting is refused',
  'default-changed': 'A default changes',
  'rules-added': 'A shared config turns on more rules',
  'patch-fails': 'A patch no longer applies',
  'peer-lacks-export': 'A package imports a name that its peer does not have',
  'left-behind': 'Something that must have the same version does not move',
  'syntax-removed': 'A compiler no longer takes a piece of syntax',
  'dependency-missing': 'A package that is needed is not installed',
  'versions-mixed': 'Another package keeps an older major of it',
  'undeclared-use': 'Another package uses it without saying which versions',
  deprecated: 'Something in use is deprecated',
  'release-note': 'A breaking release note names something in use',
  unclassified: 'An upgrade affects this line',
  'not-installable': "An upgrade can't be installed",
  'verdict-unknown': 'An upgrade could not be checked',
  'verdict-review': 'An upgrade needs a review',
};

/** A SARIF 2.1.0 log, as text. `directory` is the project's. */
export function checkSarif(report: CheckReport, directory: string): string {
  const sources = new SourceLines(directory);
  const remarks = remarksOf(report, sources);
  const rules = sortedUnique(remarks.map(({ rule }) => rule)) as Remark['rule'][];
  const fingerprintOf = fingerprinter(sources);
  const results = remarks.map((remark) => ({
    ruleId: remark.rule,
    ruleIndex: rules.indexOf(remark.rule),
    level: remark.level,
    // Braces would be placeholders, and `[text](target)` a link.
    message: { text: remark.message.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') },
    locations: [{ physicalLocation: locationOf(remark, sources) }],
    partialFingerprints: { 'apm/v1': fingerprintOf(remark) },
  }));
  const driver = { name: 'apm', version: ownVersion(), rules: rules.map(descriptorOf) };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function descriptorOf(id: Remark['rule']): object {
  return {
    id,
    shortDescription: { text: RULES[id] },
    fullDescription: { text: `${RULES[id]}. apm compares the versions of a dependency before and after it changes.` },
    help: { text: 'Run the same `apm check` with --verbose for the evidence, and `apm fix` for the repairs.' },
  };
}

function locationOf({ place }: Remark, sources: SourceLines): object {
  const { file, line, column, endLine, endColumn } = place;
  return {
    artifactLocation: { uri: sources.pathInRepository(file).split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

/**
 * A fingerprint stays the same despite added lines, changed indentation or line ends, and a later version with the same
 * change.
 */
function fingerprinter(sources: SourceLines): (remark: Remark) => string {
  const seen = new Map<string, number>();
  return ({ cause, place }) => {
    // A manifest's lines hold the versions, which the next push of a bot changes.
    const text = place.file.endsWith('package.json') ? '' : sources.lineAt(place).replace(/\s/g, '');
    const id = stableId(cause, sources.pathInRepository(place.file), text);
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return `${id}:${seen.get(id)}`;
  };
}
