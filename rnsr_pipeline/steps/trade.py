"""Each file's invoices and their kin, with any review applied."""

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.records.trade.model import TradeDocument
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.trade_reviews import load_trade_reviews, with_reviews


def _read(job: Job) -> list[TradeDocument]:
    read = read_trade(job.run(PARSED))
    if "invoices" not in job.file.amended:
        return read
    return with_reviews(read, load_trade_reviews(job.file.sha256 or "", job.settings))


TRADE = Step(
    "trade_documents",
    list[TradeDocument],
    _read,
    (PARSED,),
    reads=lambda job: job.file.amended.get("invoices"),
)
