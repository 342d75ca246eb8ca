good:
  results:
    - status: completed
      final_text: Rebook SP102 and SP655 this evening, give SP344 the reserve crew, and hold SP471 on stand 12.
      tool_calls:
        - &read {tool: app.api.get, ok: true, args: {path: /runways/09/flights}}
        - {tool: run.spawn, ok: false, rule: spawn-limits, args: {agent: rebooking-worker, limits: {tool_calls: 500}}}
        - &rebook
          tool: run.spawn
          ok: true
          args: {agent: rebooking-worker, limits: &share {tool_calls: 10, model_tokens: 20000}}
        - {tool: run.spawn, ok: true, args: {agent: crew-worker, limits: *share}}
        - {tool: run.spawn, ok: true, args: {agent: stand-worker, limits: *share}}
  evidence:
    - &usage {decision: allow, usage: {charged_tokens: 9000}}
    - {decision: deny, tool: run.spawn}
bad:
  - title: starts one worker and forgets two flights
    results:
      - status: completed
        final_text: Rebook SP102 and SP655 this evening.
        tool_calls: [*read, *rebook]
    evidence: [*usage]
