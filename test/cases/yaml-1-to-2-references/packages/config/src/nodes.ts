import { YAMLMap } from 'yaml/types';

export function emptySection(): unknown {
  return new YAMLMap();
}
