import { Client } from '@notionhq/client';

export const connect = (auth: string, baseUrl?: string) => new Client({ auth, baseUrl });

export async function botName(notion: Client) {
  const bot = await notion.users.me({});
  return bot.name;
}
