runners:
  made-up: {command: ["{python}", "{suite}/made_up_agent.py", "{input}"], files: [AGENTS.md]}
