"""The files of a design: vlog/ and synth/ as TTech-LIB names them, and sim/ for its testbench."""

import re
from contextlib import ExitStack
from pathlib import Path

from pqctool.files import new_files, new_folder
from pqctool.hardware.rtl.config import Config, Synthesis
from pqctool.hardware.rtl.config_files import as_toml
from pqctool.hardware.rtl.designs import Design
from pqctool.hardware.rtl.testbenches import testbench_files
from pqctool.hardware.rtl.verilog import verilog
from pqctool.templates import fill


def source_of(design: Design) -> str:
    return f"vlog/{design.module}/{design.stem}.v"


def files_of(design: Design, synthesis: Synthesis) -> dict[str, str]:
    source, scripts = source_of(design), f"synth/{design.module}/{design.stem}"
    blanks = {"name": design.module, "stem": design.stem, "source": source, "clock": design.clock}
    blanks |= {"effort": tcl_word(synthesis.effort), "folder": tcl_word(synthesis.libfolder)}
    files = {source: verilog(design), f"{scripts}.ys": fill(__package__, "yosys.ys.in", **blanks)}
    for tool, library in (("genus", synthesis.lib), ("dc", synthesis.db)):
        name = f"{scripts}.tcl" if tool == synthesis.target else f"{scripts}.{tool}.tcl"
        more = {"library": tcl_word(library), "cores": synthesis.cores}
        files[name] = fill(__package__, f"{tool}.tcl.in", **blanks, **more)
    simulation = testbench_files(design, source) | {"design.toml": as_toml(design)}
    return files | {f"sim/{design.stem}/{name}": text for name, text in simulation.items()}


def tcl_word(text: str) -> str:
    """One word with exactly this text: nothing in it is substituted or run."""

    def escaped(match: re.Match[str]) -> str:
        units = match[0].encode("utf-16-be", errors="replace").hex()
        return "".join(f"\\u{units[i : i + 4]}" for i in range(0, len(units), 4))

    return re.sub(r"[^A-Za-z0-9_./+-]", escaped, text) or "{}"


def write_designs(folder: Path, config: Config, force: bool) -> list[Path]:
    texts = {
        folder / name: text
        for design in config.designs
        for name, text in files_of(design, config.synthesis).items()
    }
    with ExitStack() as stack:
        for parent in dict.fromkeys(path.parent for path in texts):
            stack.enter_context(new_folder(parent))
        for file, text in zip(
            stack.enter_context(new_files(list(texts), force=force)), texts.values()
        ):
            file.write(text.encode())
            file.close()
    return list(texts)
