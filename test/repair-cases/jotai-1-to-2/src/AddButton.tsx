import { useUpdateAtom } from 'jotai/utils';
import { quantityAtom } from './atoms';

export function AddButton() {
  const setQuantity = useUpdateAtom(quantityAtom);
  return <button onClick={() => setQuantity(2)}>Buy two</button>;
}
