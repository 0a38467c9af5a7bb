import { createClient } from '@supabase/supabase-js';

export function connect(transport: typeof fetch) {
  return createClient('https://notes.example', 'anon-key', { fetch: transport });
}
