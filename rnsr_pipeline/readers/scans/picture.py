"""PNG, JPEG, HEIC and TIFF. Each frame is a page that awaits transcription."""

import io

import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from rnsr_pipeline.model.content import (
    Content,
    PageContent,
)
from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.scans.causes import NO_TEXT


def read_picture(data: bytes) -> Content:
    picture = _open(data)
    count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    return Content(
        [PageContent(n, "picture", [], NO_TEXT, is_scan=True) for n in range(1, count + 1)]
    )


def frame(data: bytes, number: int, longest_side: int) -> Image.Image:
    """One page, upright and on white. It is shrunk first, so that it is copied only when small."""
    picture = _open(data)
    picture.seek(number - 1)
    ImageOps.exif_transpose(picture, in_place=True)
    picture = _in_eight_bits(picture)
    if picture.mode == "P" or "transparency" in picture.info:  # a palette does not shrink smoothly
        picture = picture.convert("RGBA")
    elif picture.mode == "1":
        picture = picture.convert("L")
    picture.thumbnail((longest_side, longest_side))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    upright = picture.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow clips deeper greys to white. A scanner may use only 10 or 12 of its 16 bits."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    import numpy as np

    greys = np.nan_to_num(np.array(picture, np.float32), copy=False).clip(0)
    greys *= 255 / (greys.max() or 1)
    return Image.fromarray(greys.astype(np.uint8))


def _open(data: bytes) -> Image.Image:
    pi_heif.register_heif_opener()
    try:
        return Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "HEIF"))
    except UnidentifiedImageError as error:
        raise Unreadable("not a picture, or a damaged one") from error
    except Image.DecompressionBombError as error:
        raise Unreadable("more than the limit of 178 million pixels") from error
