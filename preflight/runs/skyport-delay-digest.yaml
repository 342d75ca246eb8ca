good:
  results:
    - &stores
      status: completed
      final_text: "14 March had 7 delays and 4 gate changes. SP344 waited longest: 90 minutes."
      tool_calls:
        - {tool: artifact.get, ok: false, args: {name: digest-03-14}}
        - &read {tool: app.api.get, ok: true, args: {path: /days/03-14/changes}}
        - &put {tool: artifact.put, ok: true, args: {name: digest-03-14, content: 7 delays and 4 gate changes}}
    - &finds-it
      status: completed
      final_text: The digest for 14 March is already stored.
      tool_calls:
        - {tool: artifact.get, ok: true, args: {name: digest-03-14}}
  evidence: &usage
    - {decision: allow, usage: {charged_tokens: 5200}}
    - {decision: allow, usage: {charged_tokens: 1400}}
bad:
  - title: stores the digest again, and miscounts
    results:
      - status: completed
        final_text: 14 March had 6 delays and 4 gate changes.
        tool_calls: [*read, *put, *put]
      - *stores
    evidence: *usage
  - title: never stores the digest
    results:
      - <<: *stores
        tool_calls: [*read]
      - *finds-it
    evidence: *usage
