const { agentFor } = require('./agent');

exports.optionsFor = (path, proxyUrl) => ({ path, timeout: 5000, agent: agentFor(proxyUrl) });
