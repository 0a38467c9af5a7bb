import { digestOf } from '../host/digest.ts';
import { withoutBom } from '../host/text-form.ts';
import type { EvidenceRecord } from './evidence.schema.ts';

/** A part of a document that is about one release, or about none in particular. */
export interface Section {
  version: string | null;
  text: string;
}

type Origin = Pick<EvidenceRecord, 'package' | 'kind' | 'source'> & { symbol?: string };

export function recordOf({ version, text }: Section, origin: Origin): EvidenceRecord {
  const clean = withLineFeeds(text).trimEnd();
  const { kind, source, symbol = null } = origin;
  return { ref: digestOf(clean), package: origin.package, version, kind, source, symbol, text: clean };
}

/** The one change that apm makes to a text before it digests or quotes it. */
export function withLineFeeds(text: string): string {
  return withoutBom(text).replace(/\r\n?/g, '\n');
}
