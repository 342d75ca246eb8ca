"""Cuts dbt's manifest down to what an analyst should see."""

from typing import Any


def for_analysts(manifest: dict[str, Any]) -> dict[str, Any]:
    """Keeps the models, with their true lineage, and the macros that have a description."""
    nodes = {key: node for key, node in manifest["nodes"].items() if node["resource_type"] in ("model", "seed")}
    # The site searches `raw_code`, so any word of a rule finds that rule.
    macros = {
        key: macro | {"raw_code": macro["macro_sql"]}
        for key, macro in manifest["macros"].items()
        if macro["description"] and macro["package_name"] == "autopilot"
    }
    # A source's sample query then names it as `autopilot query` does.
    sources = {key: source | {"database": "memory", "schema": "main"} for key, source in manifest["sources"].items()}
    parents = {key: manifest["parent_map"][key] for key in sorted(nodes | sources)}
    for key, node in (nodes | macros).items():
        used = [macro for macro in node["depends_on"]["macros"] if macro in macros]
        node["depends_on"] = {"nodes": parents.get(key, []), "macros": used}
        if "compiled_code" in node and "env_var" in node["raw_code"]:  # the value may be a secret
            node["compiled_code"] = node["raw_code"]
    # The project's page is not named `__overview__`, which would take over the front page of any project that uses it.
    front = manifest["docs"]["doc.autopilot.__autopilot__"]
    return manifest | {
        "nodes": nodes,
        "sources": sources,
        "macros": macros,
        "unit_tests": {},
        "docs": {front["unique_id"]: front, "doc.autopilot.__overview__": front | {"name": "__overview__"}},
        "parent_map": parents,
        "child_map": {key: [child for child in parents if key in parents[child]] for key in parents},
    }
