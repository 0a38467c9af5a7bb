import { createAction, getType } from '@reduxjs/toolkit';

export const added = createAction<number>('basket/added');
export const emptied = createAction('basket/emptied');

export const trackedTypes = () => [getType(added), emptied.type];
