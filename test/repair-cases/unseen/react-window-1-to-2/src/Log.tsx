import { FixedSizeList } from 'react-window';
import { Line } from './Line';

export function Log({ count }: { count: number }) {
  return (
    <FixedSizeList height={150} itemCount={count} itemSize={35} width={300}>
      {Line}
    </FixedSizeList>
  );
}
