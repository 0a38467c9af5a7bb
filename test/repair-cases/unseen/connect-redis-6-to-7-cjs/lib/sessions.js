const session = require('express-session');

exports.sessions = (store, secret) => session({ store, secret, resave: false, saveUninitialized: false });
