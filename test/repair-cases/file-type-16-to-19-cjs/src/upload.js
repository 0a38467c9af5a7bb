const FileType = require('file-type');

async function mimeOf(bytes) {
  const found = await FileType.fromBuffer(bytes);
  return found?.mime ?? 'application/octet-stream';
}

module.exports = { mimeOf };
