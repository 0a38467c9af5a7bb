import { createClient } from '@supabase/supabase-js';

const supabase = createClient('https://notes.example', 'anon-key');

export function coverUrl(path: string) {
  return supabase.storage.from('covers').getPublicUrl(path).publicURL;
}

export async function isSignedIn() {
  return supabase.auth.session() !== null;
}

export function liveFeeds() {
  return supabase.getSubscriptions().length;
}

export async function signOut() {
  const { error } = await supabase.auth.signOut();
  return error === null;
}
