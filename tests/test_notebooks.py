"""Labs and lessons in a real kernel, and widgets in a real browser."""

import shutil

import nbformat
import pytest
from browser import chromium, jupyterlab, run_notebook
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.util import run_sync
from playwright.sync_api import expect
from support import ROOT, need_sage, need_tools

from pqctool import widgets
from pqctool.course import library

LABS = {path.stem: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}
PHRASES = {
    "first-trace": ["<b>karatsuba</b>", "twiddle", "rejected on", "to spare", "'True'"],
    "sage": ["128 factors of degree 2", "([2429, 2845], [2429, 2845])", "key found: True"],
    "debugging": ["It matches", "entry 41"],
    "twelve": ["PapaBearEphem", "implicitly rejected", "wrong bits"],
}
# ipywidgets catches an error in a callback and only prints it, so each slider is moved in a cell.
MOVE_SLIDERS = """
import gc, os
from pqctool.widgets.explorer import Explorer
for explorer in [x for x in gc.get_objects() if type(x) is Explorer]:
    if vars(explorer).setdefault("moved_in", os.getcwd()) != os.getcwd():
        continue  # it is an earlier notebook's
    for slider in (c for c in explorer.controls.values() if hasattr(c, "max")):
        slider.value += slider.step if slider.value < slider.max else -slider.step
"""


@pytest.fixture(scope="module")
def execute():
    """One kernel serves them all, as starting one takes longer than most lessons do."""
    kernel = AsyncKernelManager(kernel_name="python3")

    def run(notebook, folder):
        nbformat.validate(notebook)
        afresh = f"import os\nos.chdir({str(folder)!r})\n%reset -f"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(afresh))
        notebook.cells.append(nbformat.v4.new_code_cell(MOVE_SLIDERS))
        client = NotebookClient(notebook, km=kernel, timeout=300)
        try:
            client.execute()
        finally:
            client.kc.stop_channels()
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert not [output for output in outputs if output.get("name") == "stderr"]
        assert "traceback" not in str(notebook.metadata.get("widgets")).lower()
        return str(outputs)

    yield run
    if kernel.has_kernel:
        run_sync(kernel.shutdown_kernel)(now=True)


@pytest.mark.parametrize("name", LABS)
def test_a_lab_runs(execute, name, tmp_path):
    if name == "sage":
        need_sage()
    shown = execute(nbformat.read(LABS[name], as_version=4), tmp_path)
    assert all(phrase in shown for phrase in PHRASES.get(name, ["widget-view"]))


@pytest.mark.parametrize("name", library.names())
def test_a_lesson_runs_as_a_notebook(cli, execute, name, tmp_path):
    cli(f"lesson {name} --notebook")
    notebook = nbformat.read(tmp_path / f"{name}.ipynb", as_version=4)
    assert "Not finished" in execute(notebook, tmp_path)
    assert all(cell.outputs for cell in notebook.cells if cell.source.startswith("%run"))


def test_an_error_in_a_callback_fails_the_run(execute, tmp_path):
    code = "from pqctool import widgets\nw = widgets.tree()\nw.draw = lambda **_: 1 / 0"
    with pytest.raises(Exception, match="ZeroDivisionError"):
        execute(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), tmp_path)


def test_each_widget_answers_its_slider_in_a_browser(tmp_path):
    need_tools("chromium")
    unseen = set(widgets.__all__)
    with (
        jupyterlab(tmp_path) as address,
        chromium(viewport={"width": 1000, "height": 4000}) as page,
    ):
        for path in LABS.values():
            here = [
                name for name in sorted(unseen) if f"widgets.{name}(" in path.read_text("utf-8")
            ]
            if here:
                shutil.copy(path, tmp_path)
                run_notebook(page, address(path.name))
            for name in here:
                widget = page.locator(f".pqctool-{name}").first
                picture = widget.locator(".pqctool-picture")
                expect(picture.locator("svg, .pqc").first).to_be_visible(timeout=60_000)
                before = picture.inner_html()
                widget.locator(".noUi-handle").first.press("ArrowRight")
                changed = "([picture, before]) => picture.innerHTML !== before"
                page.wait_for_function(changed, arg=[picture.element_handle(), before])
                unseen.remove(name)
    assert not unseen
