import { configureStore, getDefaultMiddleware, type Middleware } from '@reduxjs/toolkit';
import { total } from './basket';

export const makeStore = () =>
  configureStore({
    reducer: { total },
    middleware: () => getDefaultMiddleware({ serializableCheck: false }),
  });

export const makeBareStore = (logger: Middleware) =>
  configureStore({
    reducer: { total },
    middleware: [logger],
  });
