import { toast, ToastOptions } from 'react-toastify';

export function savedOptions(): ToastOptions {
  return { toastId: 'saved', position: toast.POSITION.TOP_RIGHT, autoClose: 2000 };
}

export const saved = () => toast.success('Saved', savedOptions());

export function failureOptions(): ToastOptions {
  return { toastId: 'failed', type: toast.TYPE.ERROR };
}

export const failed = (message: string) => toast(message, failureOptions());

export const offline = () => toast.warn('You are offline', { toastId: 'offline' });
