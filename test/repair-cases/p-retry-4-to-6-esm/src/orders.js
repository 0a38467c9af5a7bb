import pRetry from 'p-retry';

const POLICY = { retries: 2, minTimeout: 1 };

export function loadOrder(api, id) {
  return pRetry(async () => {
    const response = await api.get(id);
    if (response.status === 404) throw new pRetry.AbortError('No order ' + id);
    return response.body;
  }, POLICY);
}

export function giveUp(cause) {
  return new pRetry.AbortError(cause);
}

export async function saveOrder(api, order) {
  const failed = [];
  const onFailedAttempt = (error) => failed.push(error.attemptNumber + ': ' + error.message);
  const saved = await pRetry((attempt) => api.put(order, attempt), { ...POLICY, onFailedAttempt });
  return { saved, failed };
}
