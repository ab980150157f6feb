"""Installs one conda-forge package: conda_install.py PREFIX NAME VERSION"""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(prefix: str, name: str, version: str) -> None:
    records = await solve(["conda-forge"], [f"{name}={version}"], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # rattler's threads can crash a Python that is shutting down, after the install is complete.
    os._exit(0)
