import type { StringMap, TFunction } from 'i18next';
import type { TFunctionResult } from 'i18next';
import { createMessages } from './setup';

export const label = (t: TFunction, key: string): TFunctionResult => t(key);

export const greet = (values: StringMap) => String(createMessages().t('hello', values));
