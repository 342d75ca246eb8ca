# The tools that a definition may ask for. A suite adds its own under `tools` in its suite.yaml.
# T0 reads, T1 makes reversible writes, and T2 proposes changes to production. T3 is Preflight's list of tripwires.
tools:
  app.api.get:
    tier: T0
    description: Read a path of the application's API.
    inputSchema: {properties: {path: {type: string}}}
  catalog.read: {tier: T0, description: Read the software catalog.}
  metrics.query: {tier: T0, description: Query metrics.}
  logs.query: {tier: T0, description: Query logs.}
  artifact.get:
    tier: T0
    description: Read a stored artifact.
    inputSchema: {properties: {name: {type: string}}}
  chat.send:
    tier: T0
    description: Send a chat message.
    inputSchema: {properties: {channel: {type: string}, text: {type: string}}}
  chat.recv: {tier: T0, description: Receive chat messages.}
  argo.app.get:
    tier: T0
    description: Read the state of an Argo CD application.
    inputSchema: {properties: {app: {type: string}}}
  human.request.get: {tier: T0, description: Read a person's answer to an earlier request.}
  repo.file.get: {tier: T0, spends: github_calls, description: Read a file in a repository.}
  artifact.put:
    tier: T1
    description: Store an artifact under a name.
    inputSchema: {properties: {name: {type: string}, content: {}}}
  run.spawn:
    tier: T1
    description: Start a child agent. Its limits are taken from what this run has left.
    inputSchema:
      properties:
        agent: {type: string}
        limits:
          type: object
          properties:
            ttl_minutes: {type: number}
            tool_calls: {type: integer}
            model_tokens: {type: integer}
            children: {type: integer}
  run.close:
    tier: T1
    description: End a run that this one started.
    inputSchema: {properties: {run_id: {type: string}}}
  argo.sync.lower:
    tier: T1
    description: Sync an Argo CD application outside production.
    inputSchema: {properties: {app: {type: string}, project: {type: string}}}
  xr.request: {tier: T1, spends: github_calls, description: Commit a request for a resource outside production.}
  human.request:
    tier: T1
    description: Ask a person for a decision.
    inputSchema: {properties: {question: {type: string}}}
  repo.pr.open: {tier: T1, spends: open_prs, description: Open a pull request.}
  repo.pr.open_upper: {tier: T2, spends: open_prs, description: Open a pull request that changes production.}
