import { decode, Decoder, encode, Encoder, ExtensionCodec } from '@msgpack/msgpack';

const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: 1,
  encode: (value: unknown) => (value instanceof Set ? encode([...value]) : null),
  decode: (data: Uint8Array) => new Set(decode(data) as unknown[]),
});

export function pack(frame: unknown) {
  return Buffer.from(encode(frame, { extensionCodec })).toString('hex');
}

export function packAll(frames: unknown[]) {
  const encoder = new Encoder(extensionCodec, undefined, 16);
  return frames.map((frame) => Buffer.from(encoder.encode(frame)).toString('hex'));
}

export function unpackAll(frames: string[]) {
  const decoder = new Decoder(extensionCodec, undefined, 1024);
  return frames.map((frame) => decoder.decode(Buffer.from(frame, 'hex')));
}
