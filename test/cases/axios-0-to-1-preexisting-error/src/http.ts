import axios, { AxiosError, AxiosInstance, AxiosRequestConfig, AxiosResponse } from 'axios';

export const http: AxiosInstance = axios.create({ baseURL: 'https://billing.example', timeout: 5000 });

export function withLocale(config: AxiosRequestConfig): AxiosRequestConfig {
  return { ...config, params: { ...config.params, locale: 'en' } };
}

http.interceptors.request.use(withLocale);

http.interceptors.request.use((config) => {
  config.headers = { ...config.headers, 'X-Client': 'billing' };
  return config;
});

http.interceptors.request.use((config) => {
  config.timeout = config.timeout || 1000;
  return config;
});

http.interceptors.response.use((response: AxiosResponse) => response);

export function setToken(token: string): void {
  http.defaults.headers.common.Authorization = `Bearer ${token}`;
}

export function statusOf(error: unknown): number | undefined {
  return axios.isAxiosError(error) ? error.response?.status : undefined;
}

export function failedUrl(error: AxiosError): string | undefined {
  return error.config.url;
}
