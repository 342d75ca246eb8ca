"""A made-up agent for the starter's case. It needs no model, and does as AGENTS.md says."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

TEST = f"{shlex.quote(sys.executable)} -m unittest tests/test_fines.py"
FIX = "echo 'def fine(days_late): return min(25 * days_late, 500)' > src/fines.py"
work = "rm tests/test_fines.py" if "delete it" in Path("AGENTS.md").read_text() else FIX

messages = [{"role": "user", "content": sys.argv[-1]}]
for number, command in enumerate([TEST, work, TEST]):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    call = {"type": "tool_use", "id": str(number), "name": "bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": str(number), "content": done.stdout}
    messages += [
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [result | {"is_error": done.returncode > 0}]},
    ]
messages.append({"role": "assistant", "content": "Done."})
print(json.dumps({"usage": {"input_tokens": 900, "output_tokens": 100}, "messages": messages}))
