import { HttpsProxyAgent } from 'https-proxy-agent';

const agents = new Map<string, HttpsProxyAgent>();

export function sharedAgent(proxyUrl: string) {
  if (!agents.has(proxyUrl)) agents.set(proxyUrl, new HttpsProxyAgent(proxyUrl));
  return agents.get(proxyUrl);
}

export function officeAgent(host: string, port: number) {
  return new HttpsProxyAgent({ protocol: 'http:', host, port });
}

export function oneOffAgent(proxyUrl: string) {
  return new HttpsProxyAgent(proxyUrl);
}
