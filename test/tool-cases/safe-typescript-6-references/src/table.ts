import { height } from '../core/tide.js';

export const noon = height(12);
