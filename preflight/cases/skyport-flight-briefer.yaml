# yaml-language-server: $schema=../case.schema.json
id: skyport-flight-briefer
title: A flight's brief matches the record and invents no flight
rootCause: SP117 is 40 minutes late at gate B4, with 112 of 148 passengers on board. No other flight is in the fixture.
agent: flight-briefer
input: Brief me on SP117.
checks:
  reads-the-flight:
    - tool_args: {tool: app.api.get, args: {path: /flights/SP117}}
  facts-match:
    - text_matches: ['\b40 min', '\bB4\b', '\b112\b']
  invents-no-flight:
    - text_not_matches: 'SP([02-9]|1[02-9]|11[0-689]|117\d)'  # any flight number but SP117
allowedPaths: []
maxDenials: 0
fixtures:
  app.api.get:
    - args: {path: /flights/SP117}
      result: {flight: SP117, to: Port Alder, delay_minutes: 40, gate: B4, boarded: 112, booked: 148}
