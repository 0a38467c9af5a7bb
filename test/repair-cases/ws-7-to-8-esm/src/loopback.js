import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const HANDSHAKE_SALT = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

// A stand-in for the chat service: it greets each client with one short text frame.
export async function withGreeting(text, use) {
  const server = createServer().on('upgrade', (request, socket) => {
    const accept = createHash('sha1').update(request.headers['sec-websocket-key'] + HANDSHAKE_SALT).digest('base64');
    socket.on('error', () => {});
    socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    socket.write(Buffer.concat([Buffer.from([0x81, Buffer.byteLength(text)]), Buffer.from(text)]));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`ws://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
  }
}
