import validRange from 'semver/ranges/valid.js';
import { remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { type TextFile, readTextFile } from '../../host/files.ts';
import { isObject, objectOf, parseJsonObject } from '../../host/json.ts';
import { plainLine } from '../../host/plain-text.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { isPackageName } from '../../managers/specifier.ts';
import { type InstallRoot, projectPath } from '../install-root.ts';
import type { HoldEntry, ProjectConfig } from './holds.schema.ts';

export const CONFIG_FILE = 'apm.config.json';

type Expectation = [expected: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

const SETTINGS: Record<keyof ProjectConfig, Expectation> = {
  $schema: ['text', isText],
  keepOperator: ['true or false', (value) => typeof value === 'boolean'],
  minAge: ['a number of days, 0 or more', (value) => Number.isFinite(value) && Number(value) >= 0],
  holds: ['an object with a key for each package', isObject],
};

export const HOLD_FIELDS: Record<keyof HoldEntry, Expectation> = {
  range: [
    'a range of versions, such as <5',
    (value) => value === null || (isText(value) && validRange(value) !== null),
  ],
  reason: ['text', (value) => value === null || isText(value)],
  until: [
    'a date, such as 2027-06-01',
    (value) => value === null || (isText(value) && new Date(value).toJSON()?.slice(0, 10) === value),
  ],
};

const known = new WeakMap<InstallRoot, ProjectConfig>();

/** The settings that a project commits. They are data: none can name code to run, or an address. */
export function readConfig(root: InstallRoot): ProjectConfig {
  return remembered(known, root, () => parseProjectConfig(configFileOf(root) ?? { path: CONFIG_FILE, text: '{}' }));
}

export function configFileOf(root: InstallRoot): TextFile | null {
  const file = readTextFile(root.directory, CONFIG_FILE);
  return file && { ...file, path: projectPath(root, CONFIG_FILE) };
}

export function isNamePattern(name: string): boolean {
  return isPackageName(name.replaceAll('*', 'x'));
}

export function parseProjectConfig(file: TextFile): ProjectConfig {
  const refuse = (fault: string, hint = 'Mend the file, then try again.'): never => {
    throw new ApmError('invalid-config', plainLine(`In ${file.path}, ${fault}.`), { hint });
  };
  const check = (object: object, expectations: Record<string, Expectation>, prefix: string): void => {
    const keys = Object.keys(expectations).filter((key) => key !== '$schema');
    for (const [key, value] of Object.entries(object)) {
      const [expected, fits] =
        (Object.hasOwn(expectations, key) && expectations[key]) ||
        refuse(`"${prefix}${key}" is not a setting`, didYouMean(key, keys) ?? `The keys there are ${keys.join(', ')}.`);
      if (!fits(value)) refuse(`"${prefix}${key}" must be ${expected}, not ${JSON.stringify(value).slice(0, 80)}`);
    }
  };
  const data = parseJsonObject(file, { comments: true });
  check(data, SETTINGS, '');
  for (const [name, entry] of Object.entries(objectOf(data.holds))) {
    if (!isNamePattern(name))
      refuse(`"${name}" in "holds" is not the name of a package`, 'Versions go in its "range".');
    if (!isObject(entry))
      refuse(`"holds.${name}" must be an object with a reason, not ${JSON.stringify(entry).slice(0, 80)}`);
    check(objectOf(entry), HOLD_FIELDS, `holds.${name}.`);
  }
  return data;
}
