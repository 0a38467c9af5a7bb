import remark from 'remark';

export async function format(markdown) {
  const file = await remark().process(markdown);
  return String(file);
}
