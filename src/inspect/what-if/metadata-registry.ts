import { failed } from '../../registry/lookup.ts';
import { Lookups } from '../../registry/lookups.ts';
import { Registry } from '../../registry/registry.ts';

/**
 * A registry that refuses to download tarballs. The planner would read each target's, but a preview must not download.
 */
export class MetadataRegistry extends Registry {
  constructor({ config, releaseAge, lookups }: Registry) {
    // Its own lookups, so that a refusal here is not remembered when the package is downloaded later.
    super(config, releaseAge, new Lookups(lookups.settings));
  }

  override async fetch(...[name, request]: Parameters<Registry['fetch']>): ReturnType<Registry['fetch']> {
    const asksForJson = request.headers.accept !== undefined;
    return asksForJson ? super.fetch(name, request) : failed('offline', 'it has not been prepared');
  }
}
