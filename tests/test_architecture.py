"""The package's layers, and what each may import."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from balance import games, kit

PACKAGE = Path(balance.__file__).parent
LAYERS = (
    "errors progress files native core engine games learning inputs running analysis report "
    "experiments cli web"
).split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offenders(paths, *forbidden):
    prefixes = tuple(f"{name}." for name in forbidden)
    return [
        (path, name) for path in paths for name in imports(path) if f"{name}.".startswith(prefixes)
    ]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_package_imports_only_from_those_before_it(layer):
    later = [f"balance.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    assert (
        offenders([*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")], *later) == []
    )


def test_every_package_is_a_layer():
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    modules = {path.stem for path in PACKAGE.glob("[!_]*.py")}
    assert packages | modules == {*LAYERS, "kit"}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def test_no_modules_import_each_other_in_a_circle():
    """Even inside a function, or for types alone. The package's root only lends names."""
    paths = {module_name(path): path for path in PACKAGE.rglob("*.py")}
    del paths["balance"]
    graph = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)}
        for module, path in paths.items()
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(paths)


def test_only_paper_uses_matplotlib():
    others = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "paper"]
    assert offenders(others, "matplotlib") == [
        (PACKAGE / "experiments" / "result.py", "matplotlib.figure.Figure")  # as a type
    ]


def test_only_one_module_writes_files():
    writing = re.compile(
        r"""(?<!formatter)\.write_(text|bytes)\(|open\(.*["'][wax]b?["']|os\.(replace|rename)\(|expanduser\("""
    )
    writers = [
        path for path in PACKAGE.rglob("*.py") if writing.search(path.read_text(encoding="utf-8"))
    ]
    assert writers == [PACKAGE / "files.py"]


def test_games_import_neither_pandas_nor_matplotlib():
    assert offenders((PACKAGE / "games").rglob("*.py"), "pandas", "matplotlib") == []


def test_only_one_package_uses_numba():
    others = [path for path in PACKAGE.rglob("*.py") if "native" not in path.parts]
    assert offenders(others, "numba", "llvmlite") == []


def test_nothing_outside_games_knows_a_game():
    outside = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "games" not in path.parents]
    assert offenders(outside, *(f"balance.games.{name}" for name in games.names())) == []
    for path in outside:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
        assert not texts & set(games.names()), path


def test_the_built_in_strategies_take_from_the_core_only_what_is_public():
    taken = {
        name.rpartition(".")[2]
        for path in PACKAGE.glob("games/*/strategies/*.py")
        for name in imports(path)
        if name.startswith(("balance.native.", "balance.core.", "balance.engine."))
    }
    assert taken
    assert taken <= {*balance.__all__, *kit.__all__}


def test_every_public_name_can_be_imported():
    assert all(getattr(balance, name) is not None for name in balance.__all__)


def test_type_checkers_are_shown_the_names_that_programs_get():
    shown = [name for name in imports(PACKAGE / "__init__.py") if name.startswith("balance.")]
    loaded = [
        f"balance.{home}.{name}" for home, names in balance._HOMES.items() for name in names.split()
    ]
    assert sorted(shown) == sorted(loaded)
    assert sorted(name.rpartition(".")[2] for name in shown) == sorted(balance.__all__)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "numba", "pydantic", "rich"}),
        (["simulate", "dungeon", "-n", "10"], {"pandas", "matplotlib", "pyarrow", "openpyxl"}),
    ],
)
def test_heavy_libraries_load_only_where_needed(arguments, unwanted):
    script = (
        "import sys; from balance.cli.main import run\n"
        f"assert run({arguments}) == 0; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    assert not unwanted & set(loaded.splitlines()[-1].split())
