const RedisStore = require('rate-limit-redis');

exports.createStore = (client) => new RedisStore({ client, prefix: 'api:' });
