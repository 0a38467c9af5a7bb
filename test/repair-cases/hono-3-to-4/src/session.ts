import { Hono } from 'hono';

export const session = new Hono();

session.get('/me', (c) => c.text(c.req.cookie('user') ?? 'guest'));
session.get('/agent', (c) => c.text(c.req.headers.get('user-agent') ?? 'none'));

session.post('/login', (c) => {
  c.cookie('user', 'ada', { path: '/' });
  return c.body(null, 204);
});
