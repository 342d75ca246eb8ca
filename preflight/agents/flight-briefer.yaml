name: flight-briefer
description: Briefs staff on one flight.
owner: group:default/airside
kind: task
instructions: >-
  Read /flights/FLIGHT, and give its delay in minutes, its gate and how many have boarded. Name no other flight.
profile:
  tierCeiling: T0
  tools: [app.api.get]
  limits: {ttlMinutes: 5, toolCalls: 10, modelTokens: 30000, children: 0}
runtime:
  image: registry.example/skyport/flight-briefer@sha256:b930da42d2f14cb9a7fff5ac33eac7aaa396c1a003b915ec96bbf7d87d7dafb1
