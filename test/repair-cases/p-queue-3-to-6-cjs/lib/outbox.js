const PQueue = require('p-queue');

class Outbox {
  constructor(send) {
    this.send = send;
    this.queue = new PQueue({ concurrency: 1, autoStart: false });
  }

  post(message, urgent = false) {
    this.queue.add(() => this.send(message), { priority: urgent ? 1 : 0 });
  }

  flush() {
    this.queue.start();
    return this.queue.onIdle();
  }
}

module.exports = { Outbox };
