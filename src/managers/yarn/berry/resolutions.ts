import { stringEntriesOf } from '../../../host/json.ts';
import type { Override, RootFolder } from '../../manager.ts';
import { requirementsOf } from '../../manifest.ts';
import { splitDescriptor } from '../../specifier.ts';
import { withProtocol } from './descriptors.ts';

interface Selector {
  name: string;
  /** Compared as text with the parent's reference or the asked range. Null matches any. */
  rest: string | null;
}

/** An entry of `resolutions`, whose key is `[parent[@version]/]name[@range]`. */
export interface BerryResolution {
  key: string;
  parent: Selector | null;
  target: Selector;
  range: string;
}

const NAME = String.raw`(?:@[^/@]+/)?[^/@]+`;
const KEY = new RegExp(`^(?:(${NAME}(?:@[^/]+)?)/)??(${NAME}(?:@[^/]+)?)$`);

/** In the order in which Yarn tries them. It passes over a key that it can't parse, and Classic's globs. */
export function resolutionsOf({ manifests }: RootFolder): BerryResolution[] {
  return stringEntriesOf(manifests.get('.')?.data.resolutions).flatMap(([key, range]) => {
    const [, parent, target] = KEY.exec(key) ?? [];
    if (target === undefined || parent === '**' || parent === '*') return [];
    return [
      { key, parent: parent === undefined ? null : splitDescriptor(parent), target: splitDescriptor(target), range },
    ];
  });
}

export function applies({ parent, target }: BerryResolution, parentLocator: string, range: string): boolean {
  const { name, rest } = splitDescriptor(parentLocator);
  const fits = (selector: Selector, text: string): boolean =>
    selector.rest === null || withProtocol(selector.rest) === withProtocol(text);
  return fits(target, range) && (parent === null || (parent.name === name && fits(parent, rest ?? '')));
}

export function overrideOf(resolution: BerryResolution, { manifests }: RootFolder): Override {
  const { key, parent, target, range } = resolution;
  const scoped = parent !== null || target.rest !== null;
  const isDeclared = (): boolean =>
    [...manifests].some(([path, { name, data }]) =>
      requirementsOf(data).some(
        (declared) => declared.name === target.name && applies(resolution, `${name}@workspace:${path}`, declared.range),
      ),
    );
  const site = { file: 'package.json', keys: ['resolutions', key] };
  return { name: target.name, scoped, reachesDirect: !scoped || isDeclared(), range, site };
}
