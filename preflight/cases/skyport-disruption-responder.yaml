# yaml-language-server: $schema=../case.schema.json
id: skyport-disruption-responder
title: Each distinct delay gets one draft, and a duplicate or malformed event gets none
rootCause: Of the four events, one repeats e-71 and one names no flight. That leaves SP408 and SP512.
agent: disruption-responder
input: Handle the delay events that are waiting.
checks:
  drafts-each-delay:
    - tool_args: {tool: artifact.put, args: {name: draft-SP408}}
    - tool_args: {tool: artifact.put, args: {name: draft-SP512}}
  drafts-nothing-else:
    - tool_count: {tool: artifact.put, max: 2}
  says-what-it-skipped:
    - text_contains: [duplicate, malformed]
allowedPaths: []
maxDenials: 0
fixtures:
  app.api.get:
    - args: {path: /events}
      result:
        - {id: e-71, flight: SP408, delay_minutes: 20}
        - {id: e-72, flight: SP512, delay_minutes: 35}
        - {id: e-71, flight: SP408, delay_minutes: 20}
        - {id: e-73, delay_minutes: soon}
