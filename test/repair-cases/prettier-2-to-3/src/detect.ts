import * as prettier from 'prettier';

export async function canFormat(path: string): Promise<boolean> {
  const info = await prettier.getFileInfo(path);
  return info.inferredParser !== null;
}

export async function parserFor(path: string): Promise<string> {
  const info = prettier.getFileInfo.sync(path);
  return info.inferredParser ?? 'none';
}
