import createHttpsProxyAgent from 'https-proxy-agent';

export function requestOptions(host: string, proxyUrl?: string) {
  const agent = proxyUrl ? createHttpsProxyAgent(proxyUrl) : undefined;
  return { host, port: 443, agent };
}
