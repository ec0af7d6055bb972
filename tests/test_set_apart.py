"""Deleted and hidden text follows the body of its page."""

from rnsr_pipeline.model.content import Content, Deletion, Hidden, PageContent, Paragraph
from rnsr_pipeline.text.pages import lay_out


def test_hidden_and_deleted_text_comes_last_with_each_block_on_one_line() -> None:
    blocks = [Hidden("Floor price\n7,500"), Paragraph("Pay 60."), Deletion("30"), Paragraph("End")]
    (page,) = lay_out(Content([PageContent(1, "test", blocks)])).pages
    assert page.text == "Pay 60.\n\nEnd\n\n[Hidden] Floor price 7,500\n\n[Deleted] 30"
    assert page.text[: page.deleted_from].strip() == "Pay 60.\n\nEnd"
