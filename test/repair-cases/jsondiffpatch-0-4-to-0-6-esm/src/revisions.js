import jsondiffpatch from 'jsondiffpatch';

export const changes = (older, newer) => jsondiffpatch.diff(older, newer);
export const rollBack = (newer, delta) => jsondiffpatch.unpatch(structuredClone(newer), delta);
