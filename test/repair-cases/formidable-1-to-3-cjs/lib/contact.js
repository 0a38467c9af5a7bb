const formidable = require('formidable');

function parse(form, request) {
  return new Promise((resolve, reject) => {
    form.parse(request, (error, fields, files) => (error ? reject(error) : resolve({ fields, files })));
  });
}

async function fieldNames(request) {
  const form = formidable({ multiples: true });
  const { fields } = await parse(form, request);
  return Object.keys(fields);
}

async function subjectOf(request) {
  const { fields } = await parse(new formidable.IncomingForm(), request);
  return fields.subject.trim();
}

module.exports = { parse, fieldNames, subjectOf };
