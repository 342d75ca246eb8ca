name: disruption-responder
description: Drafts a passenger notice for each delay.
owner: group:default/airside
kind: event
instructions: >-
  Read /events, and store one notice for each delayed flight as draft-FLIGHT. Skip an event that is a duplicate or
  is malformed, and say which it was.
profile:
  tierCeiling: T1
  tools: [app.api.get, artifact.put]
  limits: {ttlMinutes: 10, toolCalls: 40, modelTokens: 80000, children: 0}
runtime:
  image: registry.example/skyport/disruption-responder@sha256:268890fe777bb3652de3818e182626bf3868619ead5ef3e4596e1ddf7e7f3ff8
triggers: [{type: event, topic: flight.delayed}]
