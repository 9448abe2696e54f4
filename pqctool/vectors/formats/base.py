"""What every format is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from pqctool.schemes.packing import signed
from pqctool.vectors.export import Export, Memory
from pqctool.vectors.fields import Flat

Pieces = Mapping[str, str | bytes]  # what to append to each file


class Format(ABC):
    name: ClassVar[str]

    def __init__(self, export: Export) -> None:
        self.export = export

    @abstractmethod
    def start(self) -> Pieces:
        """The beginning of every file."""

    @abstractmethod
    def case(self, index: int, words: Flat) -> Pieces: ...

    def end(self) -> Pieces:
        return {}

    @classmethod
    @abstractmethod
    def read(cls, folder: Path, memories: Sequence[Memory]) -> Flat:
        """All the words of each memory, case after case."""

    def after_first(self, index: int, separator: str) -> str:
        return separator * (index > self.export.indices.start)


def as_numbers(memory: Memory, words: list[int]) -> list[int]:
    """Where a word is one signed number, a program would rather see its sign."""
    return [signed(word, memory.bits) for word in words] if memory.coder.signed_words else words


def as_words(memory: Memory, numbers: list[int]) -> list[int]:
    top = 1 << memory.bits
    return (
        [x + top if -top <= 2 * x < 0 else x for x in numbers]
        if memory.coder.signed_words
        else numbers
    )
