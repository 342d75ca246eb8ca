"""Installs conda-forge's actionlint, and the ShellCheck that it calls, into a folder. It needs py-rattler."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str) -> None:
    wanted = ["actionlint ==1.7.12", "shellcheck ==0.11.0"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)


asyncio.run(main(sys.argv[1]))
os._exit(0)  # py-rattler's threads can crash Python while it shuts down, after the work is done
