const buildURL = require('axios/lib/helpers/buildURL');

module.exports = (config) => buildURL(config.url, config.params);
