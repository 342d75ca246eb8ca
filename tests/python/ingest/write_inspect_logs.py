"""Has the real Inspect write logs of made-up tasks, with its mock model. Run it with Inspect's own Python."""

import sys

from inspect_ai import Task, eval
from inspect_ai.agent import as_tool, handoff, react
from inspect_ai.dataset import Sample
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes, model_graded_qa
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import ToolError, bash, tool

LONG = "echo " + "long " * 40  # Inspect stores it as an attachment


@tool
def add():
    async def execute(x: int, y: int):
        """Add two numbers.

        Args:
            x: The first.
            y: The second.
        """
        if x < 0:
            raise ToolError("No negative numbers.")
        return x + y

    return execute


@solver
def forget():
    async def solve(state, generate):
        state.messages = [state.messages[0], state.messages[-1]]
        return state

    return solve


@solver
def crash():
    async def solve(state, generate):
        raise ValueError("made up")

    return solve


def model(*turns, name="model"):
    """Each turn is a reply or a call, and takes 100 tokens in and 10 out."""
    outputs = [
        ModelOutput.from_content(name, turn) if isinstance(turn, str) else ModelOutput.for_tool_call(name, *turn)
        for turn in turns
    ]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
    return get_model(f"mockllm/{name}", custom_outputs=outputs, memoize=False)


def task(name, solver, model, scorer=None, **options):
    samples = [Sample("What is 1 + 2?", target="3", id="q")]
    return Task(samples, solver=solver, scorer=scorer or includes(), name=name, model=model, **options)


def tasks():
    adds, refused, submits = ("add", {"x": 1, "y": 2}), ("add", {"x": -1, "y": 2}), ("submit", {"answer": "3"})
    plain = [use_tools(add()), generate()]
    helper = react(name="helper", description="Adds.", tools=[add()])
    yield task("pair", plain, model(adds, "3", adds, "3", name="good"), epochs=2)
    yield task("pair", plain, model(refused, "4", refused, "4", name="bad"), epochs=2)
    commands = [("bash", {"command": line}) for line in (LONG, "exit 3")]
    yield task("shell", [use_tools(bash()), generate(), forget()], model(*commands, "3"), sandbox="local")
    yield task("react", react(tools=[add()]), model("Thinking.", adds, submits))
    yield task("as_tool", react(tools=[as_tool(helper)]), model(("helper", {"input": "Add."}), adds, submits, submits))
    yield task("handoff", react(tools=[handoff(helper)]), model(("transfer_to_helper", {}), adds, submits, submits))
    yield task("limit", plain, model(*[adds] * 9), message_limit=4)
    yield task("error", [*plain, crash()], model(adds, "3"))
    yield task("graded", plain, model("3"), model_graded_qa(model=model("GRADE: C", name="grader")))


if __name__ == "__main__":
    folder = sys.argv[1]
    logs = eval(list(tasks()), log_dir=f"{folder}/eval", display="none", max_samples=1, max_tasks=1, log_realtime=False)
    for number, log in enumerate(logs):
        write_eval_log(log, f"{folder}/json/{number}.json", format="json")
