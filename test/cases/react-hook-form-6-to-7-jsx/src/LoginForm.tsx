import { useRef } from 'react';
import { useForm } from 'react-hook-form';
import type { SubmitHandler } from 'react-hook-form';

interface Credentials {
  email: string;
  password: string;
}

export function LoginForm({ onLogin }: { onLogin: SubmitHandler<Credentials> }) {
  const button = useRef<HTMLButtonElement>(null);
  const {
    register,
    handleSubmit,
    errors,
    formState: { isSubmitting },
  } = useForm<Credentials>({ mode: 'onBlur' });

  return (
    <form onSubmit={handleSubmit(onLogin)}>
      <input name="email" ref={register} />
      {errors.email && <p role="alert">Enter your email</p>}
      <input
        name="password"
        type="password"
        ref={register({ required: true })}
      />
      <button ref={button} disabled={isSubmitting}>
        Sign in
      </button>
    </form>
  );
}
