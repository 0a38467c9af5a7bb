const session = require('express-session');
const RedisStore = require('connect-redis')(session);

exports.createStore = (client) => new RedisStore({ client, prefix: 'shop:', ttl: 3600 });
