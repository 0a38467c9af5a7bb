const { Readable } = require('node:stream');
const { fromStream } = require('file-type');

async function extensionOf(chunks) {
  const found = await fromStream(Readable.from(chunks, { objectMode: false }));
  return found?.ext;
}

module.exports = { extensionOf };
