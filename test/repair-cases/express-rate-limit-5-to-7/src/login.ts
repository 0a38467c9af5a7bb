import rateLimit from 'express-rate-limit';

export function loginLimiter(report: (address?: string) => void) {
  return rateLimit({
    windowMs: 60 * 1000,
    max: 2,
    message: 'Too many attempts',
    onLimitReached: (request) => report(request.ip),
  });
}
