import parser from 'ua-parser-js';

export function deviceOf(request) {
  const { device, os } = parser(request.headers['user-agent']);
  return { kind: device.type ?? 'desktop', system: os.name };
}
