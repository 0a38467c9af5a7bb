import type { BreakingNote, Evidence } from '../../evidence/evidence.ts';
import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Finding } from '../findings.schema.ts';
import type { ImpactMap } from './impact-map.schema.ts';
import { bySeverity } from './severity.ts';

type Migrations = ImpactMap['migrations'];

const anyOf = (...phrases: RegExp[]): RegExp => new RegExp(phrases.map(({ source }) => source).join('|'), 'i');

const DATA = anyOf(
  /\b(?:data(?:base)?|db|storage) migrations?\b/,
  /\bmigrate\b[^.\n]*\b(?:data|databases?|records)\b/,
  /\b(?:stored|persisted|existing|saved) (?:data|state|sessions?|records|hashes)\b/,
  /\b(?:storage|on-disk|file|cache|seriali[sz]\w+) format\b/,
  /\b(?:re-?index|backfill)/,
);
const SCHEMA = anyOf(
  /\b(?:database|db|table|sql|graphql|config(?:uration)?) schemas?\b/,
  /\bschema (?:changes?|migrations?|version)\b/,
  /\balter table\b/,
);
const COMPATIBILITY = anyOf(
  /\b(?:drop(?:s|ped)?|remov(?:es?|ed)|end(?:s|ed)?)\b[^.\n]*\bsupport\b/,
  /\b(?:no longer|not) support/,
  /\bminimum\b[^.\n]*\b(?:version|supported|required)\b/,
  /\brequire[sd]?\b.{1,30}?[\s>=v^]\d/,
  /\bnode(?:\.?js)?\W{1,4}v?\d/,
  /\b(?:esm[- ]only|pure esm|peer dependenc)/,
);

/** The breaking changes, and what the notes say of data, schemas and compatibility. Every strategy and excerpt is a quotation. */
export function migrationsOf(findings: Finding[], evidence: Evidence): Migrations {
  const changes = findings.filter(({ level }) => level !== 'deprecated').map((finding) => changeOf(finding, evidence));
  const quoted = (topic: RegExp): Migrations['dataMigrations'] =>
    sortedBy(
      uniqueBy(
        evidence.breakingNotes.filter(({ text }) => topic.test(text)),
        (note) => `${note.package}\0${note.text}`,
      ),
      (note) => note.package,
      (note) => note.text,
    ).map((note) => ({ package: note.package, excerpt: note.text, evidenceRef: note.evidenceRef }));
  return {
    breakingChanges: sortedBy(
      changes,
      bySeverity,
      (change) => change.package,
      ({ description }) => description,
      ({ finding }) => finding,
    ),
    dataMigrations: quoted(DATA),
    schemaChanges: quoted(SCHEMA),
    compatibilityNotes: quoted(COMPATIBILITY),
  };
}

function changeOf(finding: Finding, evidence: Evidence): Migrations['breakingChanges'][number] {
  const { id, level, impacted, summary, workspaces } = finding;
  const quotation = quotationFor(finding, evidence);
  return {
    finding: id,
    package: finding.package,
    description: summary,
    severity: level === 'breaking' ? 'high' : impacted ? 'medium' : 'low',
    workspaces: impacted ? workspaces : [],
    strategy: quotation?.text ?? 'manual review',
    evidenceRef: quotation?.evidenceRef ?? null,
  };
}

/** The finding's note, if a record contains it word for word. */
function quotationFor(
  { note }: Finding,
  { records }: Evidence,
): Pick<BreakingNote, 'text' | 'evidenceRef'> | undefined {
  const record = note && records.find(({ ref, text }) => ref === note.evidenceRef && text.includes(note.text));
  return record ? { text: note.text, evidenceRef: record.ref } : undefined;
}
