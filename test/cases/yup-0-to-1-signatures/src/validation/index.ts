export * from 'yup';
export { postcode } from './postcode';
