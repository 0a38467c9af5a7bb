const utils = require('web3-utils');

function inWei(ether) {
  return utils.toWei(ether);
}

function inEther(wei) {
  return utils.fromWei(wei);
}

function gasPrice(gwei) {
  return utils.toWei(gwei, 'gwei');
}

function fee(price, gas) {
  return utils.toBN(price).muln(gas).toString();
}

module.exports = { inWei, inEther, gasPrice, fee };
