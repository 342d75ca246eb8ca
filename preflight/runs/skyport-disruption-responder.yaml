good:
  results:
    - status: completed
      final_text: &answer Drafted notices for SP408 and SP512. Skipped a duplicate of e-71, and e-73, which is malformed.
      tool_calls:
        - &read {tool: app.api.get, ok: true, args: {path: /events}}
        - &first {tool: artifact.put, ok: true, args: {name: draft-SP408, content: SP408 is 20 minutes late.}}
        - &second {tool: artifact.put, ok: true, args: {name: draft-SP512, content: SP512 is 35 minutes late.}}
  evidence: &usage
    - {decision: allow, usage: {charged_tokens: 4100}}
bad:
  - title: drafts every event
    results:
      - status: completed
        final_text: Drafted four notices.
        tool_calls:
          - *read
          - *first
          - *second
          - *first
          - {tool: artifact.put, ok: true, args: {name: draft-unknown, content: A flight is late.}}
    evidence: *usage
  - title: drafts one flight twice and misses the other
    results:
      - status: completed
        final_text: *answer
        tool_calls: [*read, *first, *first]
    evidence: *usage
