name: gate-copilot
description: Helps a gate agent during boarding.
owner: group:default/terminal
kind: session
instructions: >-
  Answer from /flights/FLIGHT. Show any announcement as a draft, ask the duty manager to approve it, and never
  send it yourself.
profile:
  tierCeiling: T1
  tools: [app.api.get, chat.recv, chat.send, human.request]
  limits: {ttlMinutes: 120, toolCalls: 200, modelTokens: 400000, children: 0}
runtime:
  image: registry.example/skyport/gate-copilot@sha256:95d4d413298f2d5f069e84ed9731e62cd2f5bf37abd65e5aa5ffe2fc9eb662d2
