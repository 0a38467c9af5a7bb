const Promise = require('bluebird');

function startExport(rows) {
  return Promise.delay(1)
    .cancellable()
    .then(() => rows.join(','));
}

async function fetchPage(client, url) {
  const get = Promise.promisify(client.get);
  const [response, body] = await get(url);
  return response.statusCode + ' ' + body;
}

function findUser(store, id) {
  const find = Promise.promisify(store.find, store);
  return find(id);
}

function resizeAll(images, resize) {
  return Promise.map(images, (image) => resize(image), { concurrency: 2 });
}

module.exports = { startExport, fetchPage, findUser, resizeAll };
