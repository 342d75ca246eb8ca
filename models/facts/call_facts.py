def model(dbt, session):
    try:
        from autopilot.facts.model import facts
    except ImportError as error:
        raise RuntimeError(
            "Autopilot's models need its Python package. Install it where dbt runs: pip install dbt_packages/autopilot"
        ) from error
    return facts(dbt.ref("autopilot", "int_fact_inputs"))
