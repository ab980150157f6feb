"""Installs one conda-forge package: conda_install.py PREFIX NAME VERSION"""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(prefix: str, name: str, version: str) -> None:
    records = await solve(["conda-forge"], [f"{name}={version}"], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
