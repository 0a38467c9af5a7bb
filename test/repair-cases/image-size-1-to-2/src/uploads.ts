import sizeOf from 'image-size';

export async function isLandscape(path: string) {
  const { width = 0, height = 0 } = sizeOf(path);
  return width > height;
}

export async function formatOf(path: string) {
  return sizeOf(path).type;
}

export function attributes(upload: Buffer) {
  const size = sizeOf(upload);
  return `width="${size.width}" height="${size.height}"`;
}
