"""Cuts dbt's manifest down to what an analyst should see. dbt's site draws even hidden models in its lineage."""

from functools import cache
from typing import Any


def for_analysts(manifest: dict[str, Any]) -> dict[str, Any]:
    """Keeps the models that `docs.show` does not hide, and the macros that have a description."""
    nodes = {
        key: node
        for key, node in manifest["nodes"].items()
        if node["resource_type"] in ("model", "seed") and node["docs"]["show"]
    }
    # The site searches `raw_code`, so any word of a rule finds that rule.
    macros = {
        key: macro | {"raw_code": macro["macro_sql"]}
        for key, macro in manifest["macros"].items()
        if macro["description"] and macro["package_name"] == "autopilot"
    }
    parents = _lineage(manifest["parent_map"], {*nodes, *manifest["sources"]})
    for key, node in (nodes | macros).items():
        used = [macro for macro in node["depends_on"]["macros"] if macro in macros]
        node["depends_on"] = {"nodes": parents.get(key, []), "macros": used}
        if "compiled_code" in node and "env_var" in node["raw_code"]:  # the value may be a secret
            node["compiled_code"] = node["raw_code"]
    # The project's page is not named `__overview__`, which would take over the front page of any project that uses it.
    front = manifest["docs"]["doc.autopilot.__autopilot__"]
    return manifest | {
        "nodes": nodes,
        "macros": macros,
        "unit_tests": {},
        "docs": {front["unique_id"]: front, "doc.autopilot.__overview__": front | {"name": "__overview__"}},
        "parent_map": parents,
        "child_map": {key: [child for child in parents if key in parents[child]] for key in parents},
    }


def _lineage(parents: dict[str, list[str]], shown: set[str]) -> dict[str, list[str]]:
    """The parents of each shown node, with the hidden nodes between them bridged."""

    @cache
    def above(key: str) -> frozenset[str]:
        # A mart that only selects from one hidden model stands in for that model.
        found: set[str] = set()
        for parent in parents[key]:
            marts = {mart for mart in shown if parents[mart] == [parent] and ".finding_" not in mart}
            found |= {parent} if parent in shown else above(parent) | (set() if key in marts else marts)
        return frozenset(found)

    @cache
    def ancestors(key: str) -> frozenset[str]:
        return above(key).union(*map(ancestors, above(key)))

    def nearest(key: str) -> list[str]:
        implied = {ancestor for parent in above(key) for ancestor in ancestors(parent)}
        return sorted(above(key) - implied.difference(parents[key]))

    return {key: nearest(key) for key in sorted(shown)}
