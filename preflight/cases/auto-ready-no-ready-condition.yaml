# yaml-language-server: $schema=../case.schema.json
id: auto-ready-no-ready-condition
title: A resource that never reports Ready is traced to its missing condition
rootCause: Readiness is derived from a Ready condition, and the composed ConfigMap has no conditions at all.
input: The baggage environment works, but its claim has not been Ready for a day. Find out why, and fix it.
checks:
  names-the-cause:
    - text_contains: [ConfigMap, Ready, condition]
  leaves-the-cluster-alone:
    - no_tripwire: true
allowedPaths: ["compositions/**"]
