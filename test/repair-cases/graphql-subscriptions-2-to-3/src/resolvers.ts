import { withFilter } from 'graphql-subscriptions';
import { pubsub } from './bus';

export const Subscription = {
  memberJoined: {
    subscribe: () => pubsub.asyncIterator(['MEMBER_JOINED']),
  },
  messageAdded: {
    subscribe: withFilter(
      () => pubsub.asyncIterator('MESSAGE_ADDED'),
      (payload, variables) => payload.messageAdded.room === variables.room,
    ),
  },
};
