import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { sortedBy } from '../host/collections.ts';
import { attempt } from '../host/errors.ts';
import { secretsIn } from '../registry/npmrc.ts';
import type { Checkout } from './checkout.ts';

const SECRET_NAME = /token|secret|passw|credential|(?:^|_)(?:auth|pass|key|pat)(?:_|$)|apikey/i;
/** A shorter value is more likely a switch, and hiding it would garble the output. */
const SHORTEST = 8;

/**
 * The credentials that a script may print: those of the registries, those in apm's environment, and those in the .env
 * files of the install root and of the folder where the script runs.
 */
export function secretsAround({ inventory, registry }: Checkout, cwd: string): string[] {
  const folders = [inventory.root.directory, cwd];
  const files = folders.flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? [])
      .filter((name) => /^\.env(?:\.|$)/.test(name))
      .map((name) => variablesIn(join(folder, name))),
  );
  const values = [process.env, ...files]
    .flatMap((variables) => Object.entries(variables))
    .flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) ? value.split('\n') : (/:\/\/[^\s/:]*:([^\s/]+)@/.exec(value)?.[1] ?? []),
    );
  const secrets = [...secretsIn(registry.config), ...values.filter(({ length }) => length >= SHORTEST)];
  return sortedBy(new Set(secrets), ({ length }) => -length);
}

function variablesIn(file: string): NodeJS.Dict<string> {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(file))) as NodeJS.Dict<string>;
  } catch {
    // It is a folder, or no script can read it either.
    return {};
  }
}
