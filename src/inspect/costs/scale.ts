import { remembered } from '../../host/collections.ts';
import type { Measure } from '../report.schema.ts';
import { isLinked } from '../snapshot/draft.ts';
import type { FileEntry, Package } from '../snapshot/snapshot.schema.ts';
import { UNAVAILABLE, estimatedIf, exact, sumOf } from './measures.ts';
import type { SnapshotView } from './view.ts';

/** Sizes in one unit. */
export interface Scale {
  ofFile(entry: FileEntry): Measure;
  /** One copy. */
  ofPackage(instance: Package): Measure;
}

const byteScales = new WeakMap<SnapshotView, Scale>();

export function byteScale(view: SnapshotView): Scale {
  const scale =
    byteScales.get(view) ??
    scaleOf(
      view,
      ([, bytes]) => exact(bytes),
      ({ unpackedSize }) => (unpackedSize === null ? UNAVAILABLE : { value: unpackedSize, quality: 'estimated' }),
    );
  byteScales.set(view, scale);
  return scale;
}

export function scalarScale(view: SnapshotView): Scale {
  return scaleOf(view, ([, , scalars]) => exact(scalars ?? 0));
}

/** `counts` has the tokens of each text by its digest. */
export function tokenScale(view: SnapshotView, counts: Map<string, Measure>): Scale {
  return scaleOf(view, ([, , scalars, digest]) => (scalars === null ? exact(0) : (counts.get(digest) ?? UNAVAILABLE)));
}

function scaleOf(
  view: SnapshotView,
  ofFile: Scale['ofFile'],
  ofMissing: Scale['ofPackage'] = () => UNAVAILABLE,
): Scale {
  const sizes = new Map<Package, Measure>();
  const measure = (instance: Package): Measure => {
    if (isLinked(instance)) return exact(0);
    if (instance.content === null) return ofMissing(instance);
    // The cache has the package as published, without the project's patch.
    return estimatedIf(instance.patched && instance.home?.in === 'cache', sumOf(view.filesOf(instance).map(ofFile)));
  };
  return { ofFile, ofPackage: (instance) => remembered(sizes, instance, () => measure(instance)) };
}
