import { parentPort } from 'node:worker_threads';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import tokenizer from 'gpt-tokenizer/package.json' with { type: 'json' };
import { sumOf } from './measures.ts';
import type { Measure } from '../report.schema.ts';

/** Tokenizing an unbroken run of characters takes quadratic time, so very long runs are counted in pieces. */
const RUN = /[\p{L}\p{M}]{4096}|\s{4096}|[^\s\p{L}\p{N}]{4096}/gu;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

function tokensIn(text: string): Measure {
  const cuts = [0, ...[...text.matchAll(RUN)].map((match) => match.index + match[0].length)];
  const quality = cuts.length === 1 ? 'exact' : 'estimated';
  return sumOf(
    cuts.map((start, index) => ({ value: countTokens(text.slice(start, cuts[index + 1]), AS_PLAIN_TEXT), quality })),
  );
}

parentPort?.postMessage({ name: tokenizer.name, version: tokenizer.version, encoding: 'o200k_base' });
parentPort?.on('message', (texts: string[]) => parentPort?.postMessage(texts.map(tokensIn)));
