import { TimeoutError } from 'p-timeout';

export const expired = (name) => new TimeoutError(name + ' expired');
export const shouldRetry = (error) => error instanceof TimeoutError;
