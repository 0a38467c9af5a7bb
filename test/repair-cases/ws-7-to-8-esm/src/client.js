import WebSocket from 'ws';
import { withGreeting } from './loopback.js';

export function firstCommand(url) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url);
    socket.on('error', reject);
    socket.on('message', (message) => {
      socket.terminate();
      resolve(message.split(' ')[0]);
    });
  });
}

export function firstEvent(url) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url);
    socket.on('error', reject);
    socket.on('message', (message) => {
      socket.terminate();
      resolve(JSON.parse(message));
    });
  });
}

export const tryCommand = (text) => withGreeting(text, firstCommand);
export const tryEvent = (text) => withGreeting(text, firstEvent);
