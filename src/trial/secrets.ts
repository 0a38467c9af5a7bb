import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { sortedBy } from '../host/collections.ts';

const SECRET_NAME = /token|secret|passw|credential|(?:^|_)(?:auth|pass|key|pat)(?:_|$)|apikey/i;
/** A shorter value is more likely a switch, and hiding it would garble the output. */
const SHORTEST = 8;

/** The credentials that a script may print: those in apm's environment, and in these folders' .env files. */
export function secretsAround(folders: string[]): string[] {
  const files = folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^\.env(?:\.|$)/.test(name))
      .map((name) => variablesIn(join(folder, name))),
  );
  const values = [process.env, ...files]
    .flatMap((variables) => Object.entries(variables))
    .flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) ? value.split('\n') : (/:\/\/[^\s/:]*:([^\s/]+)@/.exec(value)?.[1] ?? []),
    );
  return sortedBy(new Set(values.filter(({ length }) => length >= SHORTEST)), ({ length }) => -length);
}

function variablesIn(file: string): NodeJS.Dict<string> {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(file))) as NodeJS.Dict<string>;
  } catch {
    // It is a folder, or no script can read it either.
    return {};
  }
}
