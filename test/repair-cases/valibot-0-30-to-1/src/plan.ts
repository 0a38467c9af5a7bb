import * as v from 'valibot';

const Plan = v.picklist(['free', 'team']);

export const isPlan = (value: unknown) => v.is(Plan, value);
