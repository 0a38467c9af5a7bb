import { Document, Packer, Paragraph } from 'docx';
import { heading, signature } from './parts';

export async function letter(title: string, body: string, from: string) {
  const doc = new Document();
  doc.addSection({ children: [heading(title), new Paragraph(body), signature(from)] });
  return Packer.toBuffer(doc);
}
