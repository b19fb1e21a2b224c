"""No modules of `balance.native` import each other in a circle, even lazily."""

import graphlib
from pathlib import Path

from balance import native
from tests.test_architecture import imports


def test_there_is_no_circle():
    needs = {
        path.stem: {
            name.split(".")[2] for name in imports(path) if name.startswith("balance.native.")
        }
        for path in Path(native.__file__).parent.glob("*.py")
    }
    assert "compiler" in needs["entries"]  # it is imported inside a function
    graphlib.TopologicalSorter(needs).prepare()
