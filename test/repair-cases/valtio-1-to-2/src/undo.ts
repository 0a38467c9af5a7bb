import { proxyWithHistory } from 'valtio/vanilla/utils';

export async function renameAndUndo(first: string, second: string): Promise<string> {
  const sketch = proxyWithHistory({ title: first });
  sketch.value.title = second;
  await Promise.resolve();
  sketch.undo();
  return sketch.value.title;
}
