"""Past a limit, the refusal names it. docs/limits.md states every one."""

import re
from pathlib import Path

import pytest
from support import ROOT

import pqctool
from pqctool import limits


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("imul 2^2^99 3", "cannot read"),
        ("imul 2^99999999999 3", "limit of 65536 bits"),
        ("reduce 5 --mod 9^9^9", "cannot read"),
        ("mul x^999999999 1 --n 4 --q 17", "limit of 65536"),
        ("mul --ring 'Z17[x]/(x^999999999+1)'", "limit of 65536"),
        ("mul --ring 'Z2^99999[x]'", "4096 bits"),
        ("mul --n 999999999 --q 17", "65536"),
        (f"mul --n 4 --q 17 --algo {'karatsuba/' * 32}schoolbook", "at most 32 stages"),
        ("mul --n 65535 --q 17 --algo ntt-crt:layers=1", "limit of 8,589,934,592 products"),
        (f"imul 3 4 --algo {'toom4/' * 31}schoolbook", "no shorter"),
        ("mul --n 17 --q 17 --symbolic", "16"),
        ("keccak a --algo shake128 --length 999999999", "65536"),
        ("vectors mul --ring saber --count 1000001 -o out", "1000000"),
        ("vectors Dilithium2 --count 10001 -o out", "10000"),
        ("vectors matvec --n 2048 --q 17 --rows 64 --columns 64 -o out", "4,194,304"),
        ("vectors mul --ring saber --format memh --banks 4097 -o out", "4096"),
        ("vectors mul --ring saber --format memh --word-bits 999999999 -o out", "262144"),
        ("rtl generate --arch simple --width 8193 -o out", "8192"),
    ],
    ids=lambda text: text[:50],
)
def test_a_request_past_a_limit(cli, tmp_path, line, cause):
    assert cli(line).refused(cause)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line",
    [
        "check big",
        "inspect big",
        "mul @big 1 --ring saber",
        "lattice lll @big",
        "diagnose ntt --ring ml-kem --input big --got big",
        "encaps ML-KEM-512 --pk big --ct ct",
        "rtl generate big -o out",
        "cost ntt --model big",
        "chip run --program big",
        "exercise fold big",
    ],
)
def test_a_line_of_two_gigabytes(cli, line):
    with Path("big").open("wb") as file:
        file.truncate(2 * 2**30)  # a hole, which takes no room
    assert cli(line).refused("big is over the limit of", "MiB")


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.json", "[" * 99_999, "check a.json", "nested too deeply"),
        ("a.toml", "a = " + "[" * 99_999, "cost ntt --model a.toml", "not TOML"),
        ("a.txt", "1," * 70_000, "mul @a.txt 1 --ring 'Z[x]'", "limit of 65536"),
        (
            "a.mif",
            "DEPTH=99999999; BEGIN [0..5F5E0FE] : 0; END;",
            "mul @a.mif 1 --ring saber",
            "limit of 1,048,576",
        ),
        ("a.txt", "1 " * 2**20 + "1", "lattice lll @a.txt", "limit of 1,048,576 numbers"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]>', "rtl generate a.xml -o out", "DOCTYPE"),
    ],
    ids=["json", "toml", "list", "mif", "basis", "xml"],
)
def test_a_small_file_that_stands_for_too_much(cli, name, text, line, cause):
    Path(name).write_text(text)
    assert cli(line).refused(cause)


def test_a_large_file_within_the_limit(cli):
    Path("a.txt").write_text("1,2,3,4 # " + "-" * 40 * 2**20)
    assert cli("mul @a.txt 2 --n 4 --q 17 --json").json["result"] == [2, 4, 6, 8]


def test_a_precision_past_the_limit():
    with pytest.raises(pqctool.InputError, match="limit of 4096"):
        pqctool.lattice.failure_probability("ML-KEM-512", bits=10**9)


def test_the_largest_integer_is_taken_and_printed():
    """Python itself refuses to convert more than 4,300 digits."""
    with pqctool.record(depth=1) as trace:
        assert pqctool.imul(2**65536 - 1, 1, limb=32768) == 2**65536 - 1
    assert "0xffff" in trace._repr_html_()


def test_the_manual_states_each_limit():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    stated = re.findall(r"([0-9][0-9,]*)( MiB| Mi)?", page)
    numbers = {int(digits.replace(",", "")) << 20 * bool(unit) for digits, unit in stated}
    missing = {k for k, value in vars(limits).items() if k.isupper() and value not in numbers}
    assert not missing
