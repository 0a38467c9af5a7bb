import ReactMarkdown from 'react-markdown';

export function Article({ text }: { text: string }) {
  return <ReactMarkdown className="prose">{text}</ReactMarkdown>;
}

export function Comment({ text }: { text: string }) {
  return <ReactMarkdown linkTarget="_blank">{text}</ReactMarkdown>;
}

export function Gallery({ text }: { text: string }) {
  return <ReactMarkdown transformImageUri={(src) => `/media/${src}`}>{text}</ReactMarkdown>;
}

export function Teaser({ text }: { text: string }) {
  return <ReactMarkdown disallowedElements={['img']}>{text}</ReactMarkdown>;
}
