import type { Server } from 'node:http';
import { useServer } from 'graphql-ws/lib/use/ws';
import { WebSocketServer } from 'ws';
import { roots, schema } from './schema';

export function attach(server: Server) {
  const sockets = new WebSocketServer({ server, path: '/graphql' });
  return useServer({ schema, roots }, sockets);
}
