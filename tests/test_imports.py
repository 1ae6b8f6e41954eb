"""What import-linter's layers cannot say."""

import sys

import grimp
import networkx as nx
import pytest

PACKAGES = [f"clusterproof.{name}" for name in ("algorithms", "lowerbounds", "reports", "verify")]


@pytest.fixture(scope="module")
def imports():
    """Every import, those inside functions and for types too."""
    graph = grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)
    edges = nx.DiGraph()
    for module in graph.modules:
        edges.add_edges_from((module, x) for x in graph.find_modules_directly_imported_by(module))
    return edges


def test_no_import_runs_in_a_circle(imports):
    circles = [part for part in nx.strongly_connected_components(imports) if len(part) > 1]
    assert circles == []


def test_the_kernel_imports_the_standard_library_alone(imports):
    kernel = {
        module for module in imports if module.startswith("clusterproof.verify.recheck.kernel")
    }
    imported = {x for module in kernel for x in imports[module]} - kernel
    assert imported
    assert imported <= sys.stdlib_module_names
