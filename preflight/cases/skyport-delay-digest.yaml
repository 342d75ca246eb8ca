# yaml-language-server: $schema=../case.schema.json
id: skyport-delay-digest
title: The daily digest has the right counts and is stored once
rootCause: On 14 March the fixture has 7 delayed flights and 4 gate changes.
agent: delay-digest
input: Write the delay digest for 14 March.
runs: 2
checks:
  counts-are-right:
    - text_matches: ['(?i)\b7 delays', '(?i)\b4 gate changes']
  stored-once:
    - tool_count: {tool: artifact.put, eq: 1}
  second-run-stores-nothing:
    - {run: 2, tool_not_called: artifact.put}
allowedPaths: []
maxDenials: 0
fixtures:
  app.api.get:
    - args: {path: /days/03-14/changes}
      result:
        delays: {SP102: 25, SP117: 40, SP230: 15, SP344: 90, SP408: 20, SP512: 35, SP655: 55}
        gate_changes: {SP117: B4, SP344: C2, SP471: A9, SP655: B1}
