import { expect, test } from 'vitest';
import { fetchText } from '../../src/host/fetch-text.ts';
import { serve } from '../support/registry.ts';

test.each([
  ['before its headers', () => undefined],
  ['in the middle of its body', (_, response) => response.write('a')],
])('a host that falls silent %s has timed out', async (_, handle) => {
  const { url, close } = await serve(handle);
  expect(await fetchText(new URL(url), { maxBytes: 10, timeout: 200, signal: undefined })).toMatchObject({
    fault: 'timeout',
  });
  close();
});

test('a character that is split between two chunks is read whole', async () => {
  const bytes = Buffer.from('é');
  const { url } = await serve((_, response) =>
    response.write(bytes.subarray(0, 1), () => response.end(bytes.subarray(1))),
  );
  expect(await fetchText(new URL(url), { maxBytes: 2, signal: undefined })).toMatchObject({ status: 200, body: 'é' });
});
