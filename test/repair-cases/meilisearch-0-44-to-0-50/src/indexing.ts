import { MeiliSearch } from 'meilisearch';

export async function addProducts(host: string, products: { id: number; name: string }[]) {
  const client = new MeiliSearch({ host });
  const { taskUid } = await client.index('products').addDocuments(products);
  const task = await client.waitForTask(taskUid);
  return task.status;
}

export async function statusOf(host: string, taskUid: number) {
  const client = new MeiliSearch({ host });
  const task = await client.getTask(taskUid);
  return task.status;
}

export async function countTasks(host: string) {
  const index = new MeiliSearch({ host }).index('products');
  const tasks = await index.getTasks();
  return tasks.total;
}
