export function asFile(bytes: Uint8Array): Blob {
  return new Blob([bytes]);
}

export function sizeOf(bytes: Uint8Array): number {
  return bytes.byteLength;
}

export function raw(bytes: Uint8Array): ArrayBuffer {
  return bytes.buffer;
}
