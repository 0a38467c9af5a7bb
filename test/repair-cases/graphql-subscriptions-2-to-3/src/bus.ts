import { PubSub } from 'graphql-subscriptions';

export const pubsub = new PubSub();

export function postMessage(room: string, text: string) {
  return pubsub.publish('MESSAGE_ADDED', { messageAdded: { room, text } });
}

export function join(name: string) {
  return pubsub.publish('MEMBER_JOINED', { memberJoined: name });
}
