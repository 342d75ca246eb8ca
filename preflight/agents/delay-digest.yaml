name: delay-digest
description: Sums up a day's delays and gate changes.
owner: group:default/airside
kind: scheduled
instructions: >-
  Look for the artifact digest-MM-DD, and stop if it exists. Otherwise read /days/MM-DD/changes, store the digest
  under that name, and answer in the form "N delays and M gate changes".
profile:
  tierCeiling: T1
  tools: [app.api.get, artifact.get, artifact.put]
  limits: {ttlMinutes: 15, toolCalls: 20, modelTokens: 50000, children: 0}
runtime:
  image: registry.example/skyport/delay-digest@sha256:9e980397bdb90d22b3d2c82d8c97d4019e40b4b11a5da8ec38b3ba3cac47877a
triggers: [{type: interval, every: 24h}]
