import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** A gzipped tarball of texts or buffers, by path. */
export function tarballOf(files) {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const content = Buffer.from(text);
    const header = new Header({ path, size: content.length, mode: 0o755, type: 'File', mtime: new Date(5e11) });
    header.encode();
    return [header.block, content, Buffer.alloc((512 - (content.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
