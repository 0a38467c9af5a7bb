import { ToastContainer } from 'react-toastify';

export function Notices() {
  return <ToastContainer newestOnTop limit={3} />;
}
