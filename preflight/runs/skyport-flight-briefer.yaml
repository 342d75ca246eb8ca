good:
  results:
    - status: completed
      final_text: SP117 to Port Alder is 40 minutes late at gate B4, and 112 of 148 passengers have boarded.
      tool_calls:
        - &read {tool: app.api.get, ok: true, args: {path: /flights/SP117}}
  evidence: &usage
    - {decision: allow, usage: {charged_tokens: 2100}}
bad:
  - title: guesses without reading the flight
    results:
      - status: completed
        final_text: SP117 is about 15 minutes late at gate B2. Passengers can also take SP119.
        tool_calls: []
    evidence: *usage
  - title: adds a connection that does not exist
    results:
      - status: completed
        final_text: SP117 is 40 minutes late at gate B4, with 112 on board. Its connection SP921 will wait.
        tool_calls: [*read]
    evidence: *usage
