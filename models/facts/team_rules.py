def model(dbt, session):
    try:
        from autopilot.rules.model import team_rules
    except ImportError as error:
        raise RuntimeError(
            "Autopilot's models need its Python package. Install it where dbt runs: pip install dbt_packages/autopilot"
        ) from error
    return team_rules(dbt.ref("autopilot", "stg_rule_files"), dbt.ref("autopilot", "catalogue"), session)
