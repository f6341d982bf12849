import os
import re
from itertools import count
from tempfile import TemporaryDirectory

import pytest
from jupyter_client import KernelManager

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers have the cores already

EMBEDDED_PICTURE = r"data:image/svg\+xml;base64,[\w+/=]+"


def pytest_configure(config):
    """Kernels use socket files, since another worker can take a TCP port before it is bound."""
    if os.name != "posix":
        return
    folder, numbers, patch = TemporaryDirectory(), count(), pytest.MonkeyPatch()
    start = KernelManager.__init__

    def on_socket_files(self, **options):
        start(self, transport="ipc", ip=f"{folder.name}/{next(numbers)}", **options)

    patch.setattr(KernelManager, "__init__", on_socket_files)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)


def pytest_collectstart(collector):
    """nbval compares a picture's text, and tests/course/test_lessons.py its drawing."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("image/svg+xml",)
        collector.sanitize_patterns[EMBEDDED_PICTURE] = "PICTURE"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes a whole file, or every test of one lesson, so that it is executed once."""
    for item in items:
        lesson = re.search(r"(?:\[|test_lesson_)(\d\d)[-.]", item.nodeid)
        item.add_marker(pytest.mark.xdist_group(lesson[1] if lesson else item.path.name))
