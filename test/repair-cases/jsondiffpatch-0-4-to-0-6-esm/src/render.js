import { diff, formatters } from 'jsondiffpatch';

export function asJsonPatch(older, newer) {
  return formatters.jsonpatch.format(diff(older, newer));
}
