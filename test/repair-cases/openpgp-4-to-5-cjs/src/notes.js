const openpgp = require('openpgp');

async function textOf(note) {
  const message = openpgp.message.fromText(note);
  return message.getText();
}

async function armoredKind(bytes) {
  const message = openpgp.message.fromBinary(Uint8Array.from(bytes));
  return message.armor().split(/\r?\n/)[0];
}

async function announcement(text) {
  const message = openpgp.cleartext.fromText(text);
  return message.getText();
}

const cipherId = (name) => openpgp.enums.symmetric[name];

module.exports = { textOf, armoredKind, announcement, cipherId };
