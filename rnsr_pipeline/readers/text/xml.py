"""The XML files that can be read: electronic invoices and Excel 2003 workbooks."""

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.sources.formats import is_workbook_xml


def read_xml(data: bytes) -> Content:
    return by_format.read("workbook" if is_workbook_xml(data) else "einvoice", data)
