import fetchMock from 'fetch-mock';

export function stubUser(url, user) {
  fetchMock.get(url, user);
}

export function stubFailure(url, status) {
  fetchMock.mock(url, status);
}

export async function statusOf(url) {
  const response = await fetchMock.fetchHandler(url);
  return response.status;
}

export function timesCalled(url) {
  return fetchMock.calls(url).length;
}

export function forgetCalls() {
  fetchMock.resetHistory();
}
