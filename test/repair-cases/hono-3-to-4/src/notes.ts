import { Hono } from 'hono';

export const notes = new Hono();

notes.get('/notes/:id', (c) => c.jsonT({ id: c.req.param('id') }));
notes.get('/health', (c) => c.text('ok'));

notes.get('/export', (c) =>
  c.streamText(async (stream) => {
    await stream.write('id,title');
  }),
);
