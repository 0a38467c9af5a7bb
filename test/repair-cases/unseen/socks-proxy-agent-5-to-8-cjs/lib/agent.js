const SocksProxyAgent = require('socks-proxy-agent');

exports.agentFor = (proxyUrl) => (proxyUrl ? new SocksProxyAgent(proxyUrl) : undefined);
