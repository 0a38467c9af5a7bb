export interface User {
  name: string;
}

export const fetcher = (url: string) => fetch(url).then((response) => response.json());
