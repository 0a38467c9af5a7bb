import { Issuer } from 'openid-client';
import { provider, redirectUri } from './settings.js';

export function loginUrl(state: string): string {
  const issuer = new Issuer(provider);
  const client = new issuer.Client({ client_id: 'portal', redirect_uris: [redirectUri], response_types: ['code'] });
  return client.authorizationUrl({ scope: 'openid email', state });
}
