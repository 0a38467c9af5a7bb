import { create } from 'jsondiffpatch';

const byId = create({ objectHash: (item) => item.id });

export const listChanges = (older, newer) => byId.diff(older, newer);
