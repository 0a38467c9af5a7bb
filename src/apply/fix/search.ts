import { RecordCache } from '../../host/cache.ts';
import { remembered } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import type { TextFile } from '../../host/files.ts';
import { buildIdentity } from '../../host/own-version.ts';
import type { Task } from '../../host/task.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Clues } from './clues.ts';
import { type Findings, type Proposal, proposer } from './proposals.ts';

interface Search extends Task {
  clues: Clues;
  read(path: string): TextFile | null;
  /** As for `proposer`. */
  needsOne?: boolean;
}

/** What a search found, with all that it saw of the project. */
interface StoredSearch {
  proposals: Proposal[];
  read: [path: string, digest: string][];
  imports: [importer: string, specifier: string, file: string | null][];
}

const stored = new RecordCache<StoredSearch>('proposals-1');

/** The ways to mend some findings of an answer. They are stored, since finding them parses much of both versions. */
export async function proposalsFor(findings: Finding[], answer: Findings, search: Search): Promise<Proposal[]> {
  const { clues, read, needsOne = false } = search;
  const changes = answer.findings.map(({ id }) => answer.changes.get(id));
  const asked = [findings.map(({ id }) => id), needsOne, answer.findings, changes, answer.usage.files];
  const key = JSON.stringify([buildIdentity(), clues.digest(), asked]);
  const digestOf = (file: TextFile | null): string => (file ? sha256Hex(file.text) : '');
  const known = await stored.get(key);
  const isCurrent =
    known?.read.every(([path, digest]) => digestOf(read(path)) === digest) &&
    known.imports.every(([importer, specifier, file]) => (clues.importedFile(importer, specifier) ?? null) === file);
  if (known && isCurrent) return known.proposals;

  const texts = new Map<string, TextFile | null>();
  const imports: StoredSearch['imports'] = [];
  const importedFile: Clues['importedFile'] = (importer, specifier) => {
    const file = clues.importedFile(importer, specifier);
    imports.push([importer, specifier, file ?? null]);
    return file;
  };
  const propose = proposer({ ...clues, importedFile }, (path) => remembered(texts, path, () => read(path)), needsOne);
  const proposals: Proposal[] = [];
  for (const [done, finding] of findings.entries()) {
    search.signal?.throwIfAborted();
    search.onProgress?.({ stage: 'fix', message: 'Looking for edits', done, total: findings.length });
    proposals.push(...(await propose(finding, answer)));
  }
  if (clues.areLasting())
    await stored.set(key, { proposals, imports, read: [...texts].map(([path, file]) => [path, digestOf(file)]) });
  return proposals;
}
