export { default as Config } from '@npmcli/config';
export { default as npmSettings } from '@npmcli/config/lib/definitions/index.js';
