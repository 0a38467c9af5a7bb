const { createHash } = require('node:crypto');
const Koa = require('koa');
const koaBody = require('koa-body');

function createWebhookApp() {
  const app = new Koa();
  app.use(koaBody({ includeUnparsed: true }));
  app.use((ctx) => {
    const raw = ctx.request.body[Symbol.for('unparsedBody')];
    ctx.body = { digest: createHash('sha256').update(raw).digest('hex').slice(0, 12) };
  });
  return app;
}

module.exports = { createWebhookApp };
