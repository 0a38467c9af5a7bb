var helmet = require('helmet');

var ONE_YEAR = 31536000;

exports.base = function (app) {
  app.use(helmet.hidePoweredBy());
  app.use(helmet.noSniff());
  app.use(helmet.ieNoOpen());
  app.use(helmet.frameguard({ action: 'deny' }));
  app.use(helmet.hsts({ maxAge: ONE_YEAR, preload: true }));
  app.use(helmet.referrerPolicy({ policy: 'same-origin' }));
};

exports.privatePages = function (app) {
  app.use('/account', helmet.noCache());
};

exports.pinning = function (app, pins) {
  app.use(helmet.hpkp({ maxAge: 7776000, sha256s: pins }));
};

exports.features = function (app) {
  app.use(helmet.featurePolicy({
    features: { camera: ["'none'"] }
  }));
};

exports.embeddable = function (app, partner) {
  app.use(helmet.frameguard({ action: 'allow-from', domain: partner }));
};

exports.legacyBrowsers = function (app) {
  app.use(helmet.xssFilter());
};
