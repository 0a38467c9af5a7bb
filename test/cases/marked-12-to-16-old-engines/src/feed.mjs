import { Marked } from 'marked';

const markdown = new Marked({ breaks: true });

export function summary(post) {
  return markdown.parse(post.body.split('\n\n')[0]);
}
