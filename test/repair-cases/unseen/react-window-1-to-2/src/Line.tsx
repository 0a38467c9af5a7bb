import type { CSSProperties } from 'react';

export function Line({ index, style }: { index: number; style: CSSProperties }) {
  return <div style={style}>Line {index + 1}</div>;
}
