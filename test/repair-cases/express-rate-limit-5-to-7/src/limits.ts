import rateLimit from 'express-rate-limit';

const defaults: rateLimit.Options = { windowMs: 15 * 60 * 1000, max: 100 };

export function apiLimiter(): rateLimit.RateLimit {
  return rateLimit(defaults);
}
