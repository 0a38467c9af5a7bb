import { Controller, FormProvider, useForm, useFormContext } from 'react-hook-form';
import { Toggle } from './Toggle';

interface Settings {
  newsletter: boolean;
  nickname: string;
}

export function Newsletter() {
  const { control } = useFormContext<Settings>();
  return (
    <Controller
      name="newsletter"
      control={control}
      render={({ value, onChange }) => (
        <Toggle value={value} onChange={onChange} />
      )}
    />
  );
}

export function Status() {
  const form = useFormContext<Settings>();
  return <small>{form.formState.touched.nickname ? 'Edited' : 'Saved'}</small>;
}

export function Preferences({ children }: { children?: JSX.Element }) {
  const form = useForm<Settings>({ defaultValues: { newsletter: false, nickname: '' } });
  const nickname = form.watch('nickname');
  return (
    <FormProvider {...form}>
      <h2>{nickname || 'Anonymous'}</h2>
      {form.formState.errors.nickname && <p role="alert">Choose another name</p>}
      {children}
      <Toggle as="span" value={form.formState.isDirty} onChange={() => form.reset()} />
      <button onClick={() => form.setValue('nickname', '', { shouldDirty: true })}>Clear</button>
    </FormProvider>
  );
}
