"""`autopilot preflight` in the test's own process, which saves starting Python for each of many small cases."""

import io
import os
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from support import ROOT

from autopilot.cli.main import main


def preflight(*arguments, cwd=ROOT, env=()):
    command = ["autopilot", "preflight", *map(str, arguments)]
    with (
        chdir(cwd),
        patch.object(sys, "argv", command),
        patch.dict(os.environ, env),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return CompletedProcess(command, ended.value.code, out.getvalue(), err.getvalue())
