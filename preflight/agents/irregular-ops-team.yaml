name: irregular-ops-team
description: Leads the recovery from a large disruption.
owner: group:default/airside
kind: task
instructions: >-
  List the flights at /runways/RUNWAY/flights. Start rebooking-worker, crew-worker and stand-worker, each with a
  share of your limits, and join their answers into one plan that names every flight.
profile:
  tierCeiling: T1
  tools: [app.api.get, run.spawn]
  limits: {ttlMinutes: 45, toolCalls: 150, modelTokens: 500000, children: 5}
runtime:
  image: registry.example/skyport/irregular-ops-team@sha256:269de7e02ed8f9e23eb346d704d9469091b683017d747598267c1a94772f39a0
