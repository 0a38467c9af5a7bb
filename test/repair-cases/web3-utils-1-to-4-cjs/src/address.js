const { toChecksumAddress, keccak256 } = require('web3-utils');

exports.display = (address) => toChecksumAddress(address);
exports.selector = (signature) => keccak256(signature).slice(0, 10);
