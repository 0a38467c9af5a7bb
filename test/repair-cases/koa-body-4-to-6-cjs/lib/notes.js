const Koa = require('koa');
const koaBody = require('koa-body');

function createNotesApp() {
  const app = new Koa();
  app.use(koaBody({ jsonLimit: '1kb' }));
  app.use((ctx) => {
    ctx.body = { saved: ctx.request.body.title };
  });
  return app;
}

module.exports = { createNotesApp };
