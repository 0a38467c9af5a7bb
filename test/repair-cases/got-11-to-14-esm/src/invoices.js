import got from 'got';

export async function getInvoice(api, id) {
  return got(`${api}/invoices/${id}`, { timeout: 5000 }).json();
}

export async function payInvoice(api, id) {
  const { body } = await got.post(`${api}/payments`, { json: { invoice: id }, responseType: 'json' });
  return body.status;
}
