import { Client } from '@notionhq/client';

export async function shipped(notion: Client, databaseId: string) {
  const filter = { property: 'Shipped', checkbox: { equals: true } };
  const response = await notion.databases.query({ database_id: databaseId, filter });
  return response.results.length;
}

export async function columns(notion: Client, databaseId: string) {
  const database = await notion.databases.retrieve({ database_id: databaseId });
  return Object.keys(database.properties);
}

export async function countTables(notion: Client) {
  const found = await notion.search({ filter: { property: 'object', value: 'database' } });
  return found.results.length;
}
