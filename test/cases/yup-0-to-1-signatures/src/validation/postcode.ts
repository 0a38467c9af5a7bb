import { string } from 'yup';

export const postcode = () =>
  string()
    .trim()
    .matches(/^\d{5}$/, { message: 'Use five digits', excludeEmptyString: true });
