import { once } from 'node:events';
import WebSocket from 'ws';

export async function openRelay() {
  const server = new WebSocket.Server({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const { address } = server.address();
  server.close();
  return address;
}

export const isOpen = (socket) => socket.readyState === WebSocket.OPEN;
