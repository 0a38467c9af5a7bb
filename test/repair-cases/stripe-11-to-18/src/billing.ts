import { connect } from './client';

export function billing(key: string, transport: typeof fetch) {
  const stripe = connect(key, transport);
  return {
    async signUp(email: string) {
      const customer = await stripe.customers.create({ email });
      return customer.id;
    },
    async unsubscribe(id: string) {
      const subscription = await stripe.subscriptions.del(id);
      return subscription.status;
    },
    async forget(id: string) {
      const gone = await stripe.customers.del(id);
      return gone.deleted;
    },
    async nextAmount(customer: string) {
      const invoice = await stripe.invoices.retrieveUpcoming({ customer });
      return invoice.amount_due;
    },
  };
}
