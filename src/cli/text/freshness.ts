import { counted } from '../../host/plain-text.ts';
import type { Freshness } from '../../registry/freshness.schema.ts';

/** Says how old the cached answers are, where any were used. */
export function freshnessLines({ fromCache, ageSeconds, offline }: Freshness): string[] {
  if (fromCache === 0 || ageSeconds === null) return [];
  const age =
    ageSeconds < 120
      ? counted(ageSeconds, 'second')
      : ageSeconds < 7200
        ? counted(Math.round(ageSeconds / 60), 'minute')
        : counted(Math.round(ageSeconds / 3600), 'hour');
  return [`Registry data is from the cache, up to ${age} old.${offline ? '' : ' --refresh asks again.'}`];
}
