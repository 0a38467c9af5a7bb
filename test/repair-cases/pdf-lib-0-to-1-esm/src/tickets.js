import pdf from 'pdf-lib';

export async function blankTickets(count) {
  const doc = pdf.PDFDocumentFactory.create();
  for (let made = 0; made < count; made += 1) doc.addPage(doc.createPage([300, 120]));
  return doc.getPages().length;
}

export async function emptyFile() {
  const bytes = pdf.PDFDocumentWriter.saveToBytes(pdf.PDFDocumentFactory.create());
  return Buffer.from(bytes);
}

export const headingFont = () => pdf.StandardFonts.HelveticaBold;
