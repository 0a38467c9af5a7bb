import delay from 'delay';

export function slowly(value) {
  return delay(5, { value });
}

export async function withJitter(task) {
  await delay.range(2, 10);
  return task();
}

export function orGiveUp(job, ms) {
  return Promise.race([job, delay.reject(ms, { value: new Error('Too slow') })]);
}

export function skipWait(value) {
  const waiting = delay(30_000, { value });
  waiting.clear();
  return waiting;
}
