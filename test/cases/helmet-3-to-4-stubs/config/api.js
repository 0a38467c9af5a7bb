var secure = require('helmet');
var headers = require('./headers');

module.exports = function (app) {
  app.use(secure.contentSecurityPolicy({
    directives: { defaultSrc: ["'none'"] }
  }));
  app.use(secure.dnsPrefetchControl({ allow: false }));
  app.use(headers.noCache());
};
