"""Standard output in an encoding short of Unicode, as on a Windows console or in its pipes."""

import codecs
import io
from typing import TextIO

_ASCII = dict(zip("│├└─█░…×·›←→◀±≈▏•┃µ²", "||`-#.~x.><><~~|*|u2", strict=True))


def allow_any_text(stream: TextIO) -> None:
    """What the stream cannot encode is replaced by its nearest in ASCII, and is no error."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="pqctool-ascii")


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_ASCII.get(c, "?") for c in error.object[error.start : error.end]), error.end


codecs.register_error("pqctool-ascii", _stand_ins)
