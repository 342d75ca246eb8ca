def model(dbt, session):
    from autopilot.facts.model import facts

    return facts(dbt.ref("gold_scripts"))
