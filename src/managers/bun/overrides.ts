import { type JsonObject, isObject, objectOf } from '../../host/json.ts';
import type { Override } from '../manager.ts';
import { splitDescriptor } from '../specifier.ts';

/** One override, whichever of npm's, pnpm's and Yarn's spellings it has. */
export interface Rule {
  /** The parent, if there is one, then the package. Each may have a range. */
  selectors: string[];
  range: string;
  keys: string[];
}

/** Bun reads `resolutions` only where there is no `overrides`, and skips rules that go deeper than one parent. */
export function rulesIn(data: JsonObject): Rule[] {
  const field = data.overrides ? 'overrides' : 'resolutions';
  return rulesAt(objectOf(data[field]), [field]).filter(
    ({ selectors, range }) => selectors.length <= 2 && range !== '-',
  );
}

function rulesAt(section: JsonObject, path: string[]): Rule[] {
  return Object.entries(section).flatMap(([key, value]) => {
    const keys = [...path, key];
    if (isObject(value)) return rulesAt(value, keys);
    return typeof value === 'string' ? { selectors: keys.slice(1).flatMap(selectorsIn), range: value, keys } : [];
  });
}

/** Splits `a>b`, and Yarn's paths. A `>` in a range stays, and so does the `/` of a scope. */
function selectorsIn(key: string): string[] {
  return key.split(/(?<=[^ |@])>|(?<!(?:^|[/>:])@[^/]+)\//).filter((selector) => selector !== '**' && selector !== '.');
}

export function overridesOf(data: JsonObject, workspaceNames: (string | null)[]): Override[] {
  return rulesIn(data).map(({ selectors, range, keys }) => {
    const [target, parent] = selectors.map(splitDescriptor).toReversed();
    return {
      name: target?.name ?? '',
      scoped: parent !== undefined || target?.rest !== null,
      reachesDirect: parent === undefined || workspaceNames.includes(parent.name),
      range,
      site: { file: 'package.json', keys },
    };
  });
}
