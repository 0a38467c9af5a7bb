const { query } = require('express-validator/check');

async function isValidPage(page) {
  const result = await query('page').isInt({ min: 1 }).run({ query: { page } });
  return result.isEmpty();
}

module.exports = { isValidPage };
