const express = require('express');
const session = require('express-session');
const passport = require('passport');
const { Strategy } = require('passport-local');
const account = require('./account');

function createApp({ secret, verify }) {
  passport.use(new Strategy(verify));
  passport.serializeUser((user, done) => done(null, user.id));
  passport.deserializeUser((id, done) => done(null, { id }));

  const app = express();
  app.use(express.json());
  app.use(session({ secret, resave: false, saveUninitialized: false }));
  app.use(passport.initialize());
  app.use(passport.session());
  app.post('/login', passport.authenticate('local'), account.show);
  app.get('/account', account.show);
  app.post('/logout', account.signOut);
  app.post('/api/logout', account.signOutOfApi);
  return app;
}

module.exports = { createApp };
