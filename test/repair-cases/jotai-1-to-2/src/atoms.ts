import { atom } from 'jotai';

export const quantityAtom = atom(1);
export const priceAtom = atom(250);
export const totalAtom = atom((get) => get(quantityAtom) * get(priceAtom));
