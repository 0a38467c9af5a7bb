import { useAtom } from 'jotai';
import { useAtomValue } from 'jotai/utils';
import { quantityAtom, totalAtom } from './atoms';

export function Quantity() {
  const [quantity] = useAtom(quantityAtom);
  return <span>{quantity}</span>;
}

export function Total() {
  const total = useAtomValue(totalAtom);
  return <strong>{total}</strong>;
}
