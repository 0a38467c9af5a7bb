import { failed } from '../../registry/lookup.ts';
import { Lookups } from '../../registry/lookups.ts';
import { Registry } from '../../registry/registry.ts';

/** The planner reads each target's tarball for what it asks of other packages. A preview leaves downloads to preparation. */
export class MetadataRegistry extends Registry {
  constructor({ config, releaseAge, lookups }: Registry) {
    // Answers of its own, so that a refusal here is not remembered when the package is prepared.
    super(config, releaseAge, new Lookups(lookups.settings));
  }

  override async fetch(...[name, request]: Parameters<Registry['fetch']>): ReturnType<Registry['fetch']> {
    const asksForJson = request.headers.accept !== undefined;
    return asksForJson ? super.fetch(name, request) : failed('offline', 'it has not been prepared');
  }
}
