"""What a configuration holds: designs, and settings for the commercial tools."""

from dataclasses import dataclass, field
from typing import Any

from pqctool.errors import InputError, find_name, in_range
from pqctool.hardware.rtl.designs import Design
from pqctool.limits import MAX_DESIGNS

_TARGETS = ("genus", "dc")


@dataclass(frozen=True)
class Synthesis:
    """For the commercial tools' scripts."""

    target: str = "genus"
    lib: str = "cells.lib"
    db: str = "cells.db"
    libfolder: str = "."
    effort: str = "high"
    cores: int = 1


@dataclass
class Config:
    designs: list[Design] = field(default_factory=list)
    synthesis: Synthesis = field(default_factory=Synthesis)
    notes: list[str] = field(default_factory=list)

    def add(self, new: Design) -> None:
        if any(old.stem == new.stem and old != new for old in self.designs):
            raise InputError(f"an earlier design differs, but would also be written as {new.stem}")
        if new not in self.designs:
            self.designs.append(new)
        in_range("the number of designs", len(self.designs), MAX_DESIGNS)


def synthesis_from(settings: dict[str, Any]) -> Synthesis:
    in_range("cores", settings.get("cores", 1), 1024)
    settings["target"] = find_name("target", settings.get("target", "genus"), _TARGETS)
    return Synthesis(**settings)
