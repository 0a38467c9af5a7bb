import pTimeout from 'p-timeout';

export async function withinASecond(job) {
  return pTimeout(job, 1000);
}

export async function orCached(job, cached) {
  return pTimeout(job, 20, () => cached);
}

export async function orComplain(job, name) {
  const limited = pTimeout(job, 20, name + ' took too long');
  return limited.catch((error) => (error.name === 'TimeoutError' ? error.message : Promise.reject(error)));
}
