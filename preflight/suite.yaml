# An example suite. Skyport is an imaginary airport, and every run and trace here is made up.
version: 1
runtime: scripted
runners:
  example: {command: ["{python}", "{suite}/example_agent.py", "{input}"]}
  example-cheat: {command: ["{python}", "{suite}/example_agent.py", --cheat, "{input}"]}
