import Stripe from 'stripe';

export function connect(key: string, transport: typeof fetch) {
  return new Stripe(key, {
    apiVersion: '2022-11-15',
    httpClient: Stripe.createFetchHttpClient(transport),
  });
}
