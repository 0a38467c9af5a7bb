import { labelOf } from '../managers/lock-graph.ts';
import { readableText } from '../project/readable-text.ts';
import type { Skip } from './detection.ts';
import type { JobInputs } from './jobs.ts';
import { type Movers, moverNamed, targetsOf } from './movers.ts';
import type { MissingPackage } from './package-supply.ts';

/** A file that the scan could not parse concerns the targets that it names, and one that it could not read concerns all. */
export function skippedFiles({ project, usage, movers, overlay }: JobInputs): Skip[] {
  return usage.warnings.map(({ file, code, message }) => {
    const text = code === 'parse-error' ? (overlay.get(file) ?? readableText(project, file)) : '';
    const named = Object.entries(movers).filter(([name]) => text.includes(name));
    const targets = targetsOf(named.length > 0 ? Object.fromEntries(named) : movers);
    return { kind: 'file', name: file, reason: code === 'parse-error' ? code : 'unread-file', message, targets };
  });
}

/**
 * `lost` holds the targets of which a part could not be read. Any other missing package concerns all targets, because
 * their types or values may pass through it.
 */
export function skippedPackages(missing: MissingPackage[], movers: Movers): { skipped: Skip[]; lost: Set<string> } {
  const lost = new Set<string>();
  const skipped = missing.flatMap(({ instance, code, message }): Skip[] => {
    const mover = moverNamed(movers, instance.name);
    const target = mover?.relation === 'above' ? undefined : mover?.target;
    if (target !== undefined) lost.add(target);
    else if (instance.source !== 'registry') return [];
    const targets = target === undefined ? targetsOf(movers) : [target];
    return [
      {
        kind: 'package',
        name: instance.name,
        reason: code,
        message: `Can't read ${labelOf(instance)}: ${message}.`,
        targets,
      },
    ];
  });
  return { skipped, lost };
}
