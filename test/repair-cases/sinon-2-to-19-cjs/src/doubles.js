const sinon = require('sinon');

const newMailer = () => ({ send: () => 'sent', quota: () => 100 });

function withFakeSend(address) {
  const mailer = newMailer();
  sinon.stub(mailer, 'send', (to) => `queued for ${to}`);
  return mailer.send(address);
}

function withEmptyQuota() {
  const mailer = newMailer();
  const sandbox = sinon.sandbox.create();
  sandbox.stub(mailer, 'quota').returns(0);
  const during = mailer.quota();
  sandbox.restore();
  return [during, mailer.quota()];
}

function callsAfterReset() {
  const onSent = sinon.spy();
  onSent('first');
  onSent.reset();
  onSent('second');
  return onSent.args;
}

function retryAnswers() {
  const send = sinon.stub().returns('sent');
  send.onFirstCall().returns('busy');
  return [send(), send(), send.calledTwice];
}

module.exports = { withFakeSend, withEmptyQuota, callsAfterReset, retryAnswers };
