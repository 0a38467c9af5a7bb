import type { ServerOptions } from 'graphql-ws';

export function auditing(log: string[]): ServerOptions {
  return {
    onSubscribe: (_context, message) => {
      log.push(message.payload.query);
    },
  };
}
