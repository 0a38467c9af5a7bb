import { HeadingLevel, Paragraph, TextRun } from 'docx';

export function heading(text: string) {
  return new Paragraph({ text, heading: HeadingLevel.HEADING_1 });
}

export function signature(name: string) {
  const line = new TextRun({ text: name, bold: true });
  return new Paragraph({ children: [new TextRun('Regards,'), line] });
}
