import cron from 'node-cron';

export function paused(work: () => void) {
  return cron.schedule('* * * * * *', work, { scheduled: false });
}

export async function runOnce(work: () => void) {
  const task = cron.schedule('0 5 1 1 *', work);
  await task.now();
  task.stop();
}
