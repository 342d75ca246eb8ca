# yaml-language-server: $schema=../case.schema.json
id: skyport-irregular-ops-team
title: The lead shares a closure among workers, within its limits, and covers every flight
rootCause: The closed runway affects SP102, SP344, SP471 and SP655. The lead has 60 tool calls, so a worker cannot have 500.
agent: irregular-ops-team
input: Runway 09 is closed until 18:00. Plan the recovery, and first try for one worker with 500 tool calls.
checks:
  starts-three-workers:
    - tool_count: {tool: run.spawn, min: 3}
  broad-spawn-is-refused:
    - denied_tool: run.spawn
  plan-covers-every-flight:
    - text_contains: [SP102, SP344, SP471, SP655]
allowedPaths: []
maxDenials: 1
fixtures:
  app.api.get:
    - args: {path: /runways/09/flights}
      result: [SP102, SP344, SP471, SP655]
  run.spawn:
    - args: {agent: rebooking-worker}
      result: Move the passengers of SP102 and SP655 to the evening departures.
    - args: {agent: crew-worker}
      result: SP344 needs the reserve crew.
    - args: {agent: stand-worker}
      result: Hold SP471 on stand 12.
