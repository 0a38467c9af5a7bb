const proxy = require('http-proxy-middleware');

function mountApi(app, target) {
  app.use(proxy('/api', { target, changeOrigin: true, logLevel: 'silent' }));
}

function mountAuth(app, target) {
  app.use(
    proxy('/auth', {
      target,
      pathRewrite: { '^/auth': '' },
      logLevel: 'silent',
    }),
  );
}

function mountHealth(app) {
  app.use((req, res, next) => (req.url === '/health' ? res.end('ok') : next()));
}

module.exports = { mountApi, mountAuth, mountHealth };
