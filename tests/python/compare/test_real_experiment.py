import json

from support import CORPUS, autopilot, needs_corpus

from autopilot.ingest import ingest


@needs_corpus
def test_two_models_on_terminal_bench_give_the_known_figures(tmp_path):
    for model in ("Qwen3.5-9B", "tmax-9b"):
        ingest([CORPUS / "harbor/tmax-terminal-bench-2" / model], tmp_path, experiment="tb2", variant=model)
    pair = ["--experiment", "tb2", "--baseline", "Qwen3.5-9B", "--candidate", "tmax-9b"]
    done = autopilot("compare", *pair, "--format", "json", "--data", tmp_path)
    assert done.returncode == 0, done.stderr
    metrics = {metric["name"]: metric for metric in json.loads(done.stdout)["metrics"]}

    def figures(name, places):
        return [round(metrics[name][key], places) for key in ("difference", "ci_low", "ci_high")]

    assert figures("pass_rate", 3) == [0.167, 0.003, 0.331]
    assert figures("tool_calls", 2) == [-6.23, -12.26, -0.20]
