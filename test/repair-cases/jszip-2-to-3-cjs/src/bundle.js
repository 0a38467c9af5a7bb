const JSZip = require('jszip');

function collect(files) {
  const zip = new JSZip();
  for (const [name, text] of Object.entries(files)) zip.file(name, text);
  return zip;
}

async function download(files) {
  const body = collect(files).generate({ type: 'nodebuffer' });
  return { contentType: 'application/zip', body };
}

async function entriesOf(upload) {
  const zip = new JSZip(upload, { base64: true });
  return Object.keys(zip.files);
}

async function manifestOf(zip) {
  return JSON.parse(zip.file('manifest.json').asText());
}

function sheetsOf(zip) {
  return zip.file(/\.csv$/).map((entry) => entry.name);
}

module.exports = { collect, download, entriesOf, manifestOf, sheetsOf };
