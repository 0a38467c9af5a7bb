module.exports = {
  up: async (database) => database.tables.add('accounts'),
  down: async (database) => database.tables.delete('accounts'),
};
