"""Each renderer gives a file's bytes, and the features that only its format has."""

from tests.generator.renderers import docx, pdf, text, xlsx

RENDERERS = {
    "pdf": pdf.render,
    "xlsx": xlsx.render,
    "docx": docx.render,
    "csv": text.render_csv,
    "html": text.render_html,
    "md": text.render_markdown,
}
