import ast
from graphlib import TopologicalSorter

from support import ROOT

SOURCE = ROOT / "src"


def test_no_modules_of_the_plane_the_warehouse_and_ingest_import_each_other_in_a_circle():
    imports = {}
    for path in SOURCE.rglob("*.py"):
        module = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
        if module.startswith(("autopilot.plane", "autopilot.warehouse", "autopilot.ingest.forget", "autopilot.forget")):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            imports[module] = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert "autopilot.plane.location" in list(TopologicalSorter(imports).static_order())  # which refuses a circle
