"""What a user wrote is never run, and stays text wherever we write it."""

import ast
import csv
import io
import subprocess
from pathlib import Path

import pytest
from support import ROOT, need_tools

EVALUATING = {"eval", "exec", "sympify", "parse_expr", "literal_eval", "lambdify"}
MODEL = "word = 32\n[cycles]\nmul = 1\nadd = 1\nshift = 1\nload = 1\nstore = 1\n"


def test_only_the_course_runs_code():
    """It runs our own lessons, and the file that a student asks it to grade."""
    running = {
        path.parent.name
        for path in (ROOT / "pqctool").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", getattr(node.func, "attr", "")) in EVALUATING
    }
    assert running == {"course"}


@pytest.mark.parametrize(
    "line",
    [
        "mul 1 --n 4 --q 17",
        "mul --ring",
        "mul --n 4 --q",
        "mul --ring saber --algo",
        "imul 1",
        "reduce 1 --mod",
        "cost",
        "lattice cvp 1,0 0,1 --target",
        "vectors mul --ring saber -o out --scale",
    ],
)
def test_code_is_no_operand(cli, line):
    assert cli(line, "open('ran','w')").refused()
    assert not Path("ran").exists()


def test_a_models_name_in_each_kind_of_table(cli):
    name = r'=1+1,"[red]x[/red] \input{y} 5% $z_1$ <b>'
    Path("m.toml").write_text(f"name = '{name}'\n{MODEL}")
    line = "compare --n 4 --q 17 schoolbook --model m.toml"
    assert "[red]x[/red]" in cli(line).out
    assert r"\input" not in cli(f"{line} --format latex").out
    heading, row = csv.reader(io.StringIO(cli(f"{line} --format csv").out))
    assert len(heading) == len(row) and not any(cell.startswith("=") for cell in heading + row)


def test_a_files_name_in_the_terminal(cli):
    assert "[red]x[/red]" in cli("check", "[red]x[/red]").err
    assert "[bold]out" in cli("vectors mul --n 4 --q 17 --count 1 -o", "[bold]out").out


@pytest.mark.parametrize("script", ["simple_4x4.tcl", "simple_4x4.dc.tcl"])
def test_a_librarys_name_in_tcl(cli, script):
    """Tcl itself reads the script, with every command that it does not know printing its words."""
    need_tools("tclsh")
    name = "my $cells [puts RAN] {v2}.lib"
    Path("c.toml").write_text(
        f"[synthesis]\nlib = '{name}'\ndb = '{name}'\n[[design]]\narch = 'simple'\nwidth = 4\n"
    )
    assert cli("rtl generate c.toml -o out").status == 0
    [path] = Path("out/synth").rglob(script)
    prelude = "proc unknown args {foreach word $args {puts $word}}\n"
    prelude += "proc exit {} {catch {puts $::target_library}}\n"
    said = subprocess.run("tclsh", input=prelude + path.read_text(), capture_output=True, text=True)
    assert "RAN" not in said.stdout.splitlines() and not said.stderr
    assert "[puts RAN]" in said.stdout.replace("\\", "")
