"""Many sub-model calls at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rnsr_query.errors import ModelError, PromptTooLong
from rnsr_query.models.gateway import Gateway

T = TypeVar("T")
R = TypeVar("R")


def sub_model(gateway: Gateway) -> str:
    if model := gateway.settings.sub_model or gateway.settings.root_model:
        return model
    raise ModelError("this needs a model: set RNSR_SUB_MODEL or RNSR_ROOT_MODEL")


def in_parallel(
    gateway: Gateway, ask: Callable[[T], R], items: Sequence[T]
) -> Iterator[R | ModelError]:
    """In order. A call that failed gives its error."""

    def attempt(item: T) -> R | ModelError:
        try:
            return ask(item)
        except ModelError as error:
            return error

    pool = ThreadPoolExecutor(gateway.settings.calls_at_once)
    try:
        yield from pool.map(attempt, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_fitting_parts(
    gateway: Gateway, ask: Callable[[list[T]], R], batches: list[list[T]]
) -> Iterator[tuple[list[T], R | ModelError]]:
    """Each batch with its result. One that is too long for the model is halved, and comes later."""
    while batches:
        halves = []
        for batch, result in zip(batches, in_parallel(gateway, ask, batches), strict=True):
            if isinstance(result, PromptTooLong) and (middle := len(batch) // 2):
                halves += [batch[:middle], batch[middle:]]
            else:
                yield batch, result
        batches = halves


def batched(items: Iterable[T], size: Callable[[T], int], room: int, most: int) -> list[list[T]]:
    """Runs of at most `most` items, each within `room` unless one item is larger."""
    batches: list[list[T]] = []
    left = -1
    for item in items:
        if size(item) > left or len(batches[-1]) == most:
            batches.append([])
            left = room
        batches[-1].append(item)
        left -= size(item)
    return batches


def numbered(texts: Iterable[str]) -> str:
    """Documents' text for a prompt, in tags that it cannot close."""
    return "\n".join(
        f'<item id="{number}">\n{text.replace("</item", "</ item")}\n</item>'
        for number, text in enumerate(texts, 1)
    )
