import { http } from './http';

export interface Invoice {
  id: string;
  total: number;
}

export async function list(): Promise<Invoice[]> {
  const { data } = await http.get<Invoice[]>('/invoices', { params: { open: true } });
  return data;
}

export async function total(id: string): Promise<string> {
  const { data } = await http.get<Invoice>(`/invoices/${id}`);
  return data.total;
}

export function upload(file: string, report: (share: number) => void) {
  return http.post('/scans', file, {
    onUploadProgress: (event) => {
      report(event.loaded / event.total);
    },
  });
}

export function download(id: string, report: (bytes: number) => void) {
  return http.get(`/invoices/${id}.pdf`, {
    responseType: 'text',
    onDownloadProgress: (event) => report(event.loaded),
  });
}

export function remove(id: string) {
  return http.delete(`/invoices/${id}`, { retries: 2 });
}

export function watchUpload(request: XMLHttpRequest, report: (share: number) => void): void {
  request.upload.onprogress = (event) => report(event.loaded / event.total);
}
