import gzipSize from 'gzip-size';

export const sizeOfText = (text) => gzipSize.sync(text);

export async function sizeOfFile(path) {
  return { path, bytes: await gzipSize.file(path) };
}
