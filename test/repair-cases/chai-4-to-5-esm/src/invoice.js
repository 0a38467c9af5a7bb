import pkg from 'chai';

export function checkInvoice(invoice) {
  pkg.assert.deepEqual(Object.keys(invoice), ['id', 'total']);
  return 'ok';
}
