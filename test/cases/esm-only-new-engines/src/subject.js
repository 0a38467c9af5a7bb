'use strict';

const interop = (mod) => mod.default || mod;
const formatBytes = interop(require('pretty-bytes'));

exports.subject = (account) => `You have used ${formatBytes(account.bytes)}`;

exports.footer = async (total) => {
  const { default: prettyBytes } = await import('pretty-bytes');
  return `${prettyBytes(total)} in all`;
};
