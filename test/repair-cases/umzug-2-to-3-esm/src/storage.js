const nameOf = (migration) => migration.name ?? migration;

export function tableStorage(database) {
  return {
    executed: async () => [...database.applied],
    logMigration: async (migration) => database.applied.add(nameOf(migration)),
    unlogMigration: async (migration) => database.applied.delete(nameOf(migration)),
  };
}
