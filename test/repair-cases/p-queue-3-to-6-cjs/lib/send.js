const PQueue = require('p-queue');

function sendAll(messages, send) {
  const queue = new PQueue({ concurrency: 2 });
  return Promise.all(messages.map((message) => queue.add(() => send(message))));
}

module.exports = { sendAll };
