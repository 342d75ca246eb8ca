"""Runs the scripts of action.yml with the variables that a GitHub runner would give them."""

import os
import re
import subprocess

import yaml
from support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class Job:
    def __init__(self, folder, autopilot, **inputs):
        """`autopilot` is the script that stands where the action installs the command."""
        self.temp = folder / "runner temp"
        self.programs = self.temp / "autopilot/bin"
        self.programs.mkdir(parents=True)
        self.install("autopilot", autopilot)
        given = {name: each.get("default") for name, each in ACTION["inputs"].items()}
        given |= {name.replace("_", "-"): value for name, value in inputs.items()}
        self.context = {f"inputs.{name}": value for name, value in given.items()}
        self.context |= {"inputs.token": "made-up", "github.event.pull_request.number": "7"}

    def install(self, name, script):
        (self.programs / name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (self.programs / name).chmod(0o755)

    def run(self, step_id, cwd, **variables):
        (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == step_id)
        outputs = self.temp / f"{step_id}.outputs"
        outputs.touch()
        env = os.environ | variables | {name: self._filled(value) for name, value in step["env"].items()}
        env |= {
            "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary.md"),
            "GITHUB_REPOSITORY": "team/app",
        }
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, cwd=cwd, env=env, capture_output=True, text=True)
        self.context |= dict(
            f"steps.{step_id}.outputs.{line}".split("=", 1) for line in outputs.read_text().splitlines()
        )
        return done

    def _filled(self, value):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: self.context.get(found[1], ""), value)

    @property
    def summary(self):
        return (self.temp / "summary.md").read_text()
