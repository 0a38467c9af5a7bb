const fastify = require('fastify');

function buildApp() {
  const app = fastify({ logger: false });

  app.get('/health', async () => ({ ok: true }));

  app.get('/old', (request, reply) => {
    reply.redirect(301, '/new');
  });

  app.get('/timing', async (request, reply) => {
    return { timed: reply.getResponseTime() >= 0 };
  });

  app.get('/links/:id', async (request) => {
    return { metric: request.routerPath.replaceAll('/', '.') };
  });

  app.post('/links', async (request, reply) => reply.code(201).send({ url: request.body.url }));

  return app;
}

module.exports = { buildApp };
