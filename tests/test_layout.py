"""What keeps the source readable beyond import-linter's layers: small folders, and no circle of imports."""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

grimp = pytest.importorskip("grimp", reason="it comes with the dev extra")

PACKAGES = [path.parent.name for path in Path(__file__).parents[1].glob("*/knuckle*/__init__.py")]
MOST_MODULES = 16  # in a folder


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(*PACKAGES, cache_dir=None)


def test_no_module_imports_itself_by_way_of_others(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "knuckle.cli" in list(TopologicalSorter(imports).static_order())  # a circle raises CycleError


def test_no_folder_has_too_many_modules(graph):
    sizes = Counter(module.rpartition(".")[0] for module in graph.modules if not graph.find_children(module))
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}
