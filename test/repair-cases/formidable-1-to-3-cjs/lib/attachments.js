const fs = require('node:fs');
const { IncomingForm } = require('formidable');
const { parse } = require('./contact');

async function readAttachment(request, uploadDir) {
  const { files } = await parse(new IncomingForm({ uploadDir }), request);
  const upload = files.attachment;
  return fs.readFileSync(upload.path, 'utf8');
}

module.exports = { readAttachment };
