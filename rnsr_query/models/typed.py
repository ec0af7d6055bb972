"""A reply in the shape of a pydantic model, through instructor."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from rnsr_query.errors import ModelError, RnsrError
from rnsr_query.models.faults import root_of
from rnsr_query.models.replies import Completion

if TYPE_CHECKING:
    from pydantic import BaseModel

Reply = TypeVar("Reply", bound="BaseModel")
_FENCED = re.compile(r"(?s)```(?:json)?\s*(\{.*?\})\s*```")
_OBJECT_START = re.compile(r'\{\s*["}]')


def typed_reply(
    complete: Callable[[list[Any]], Completion], model: str, messages: list[Any], shape: type[Reply]
) -> Reply:
    import instructor
    from openai.types.chat import ChatCompletion

    def create(messages: list[Any], **_: Any) -> Any:
        reply = complete(messages)
        message = {"role": "assistant", "content": _json_in(reply.text, shape) or reply.text}
        choice = {"finish_reason": "length" if reply.is_cut_off else "stop", "message": message}
        return ChatCompletion.construct(choices=[choice], model=model)

    # JSON in a fenced block is the one mode that needs nothing special of the server.
    logging.getLogger("instructor").setLevel(logging.CRITICAL)  # it logs what it then raises
    ask: Any = instructor.patch(create=create, mode=instructor.Mode.MD_JSON)
    try:
        reply: Reply = ask(model=model, messages=messages, response_model=shape, max_retries=1)
    except Exception as error:
        if ours := root_of(error, RnsrError):
            raise ours from None
        raise ModelError(
            f"the model {model} did not reply in the shape that was asked for"
        ) from error
    return reply


def _json_in(text: str, shape: type["BaseModel"]) -> str | None:
    """The last fenced object, or if none is fenced the last bare one, that has the shape.

    Left to itself, instructor takes the last JSON of any kind, even a footnote's "[1]".
    """
    for candidate in reversed(_FENCED.findall(text) or list(_objects_in(text))):
        with suppress(ValueError):
            shape.model_validate_json(candidate, strict=True)
            return str(candidate)
    return None


def _objects_in(text: str) -> Iterator[str]:
    decoder, end = json.JSONDecoder(), 0
    while start := _OBJECT_START.search(text, end):
        try:
            end = decoder.raw_decode(text, start.start())[1]
            yield text[start.start() : end]
        except (ValueError, RecursionError):
            end = start.end()
