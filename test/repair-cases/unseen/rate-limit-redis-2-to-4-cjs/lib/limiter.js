const rateLimit = require('express-rate-limit');

exports.limiter = (store) => rateLimit({ windowMs: 60000, max: 100, ...(store && { store }) });
