"""Builds netc with its own Makefile, and puts the program, library and modules in the wheel.

NETC_CONFIGURE adds to the options of `configure`.  NETC_BUILD names a build folder that is
configured already, to use in place of a fresh one.
"""

import importlib.metadata
import os
import shlex
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def configure_options() -> list[str]:
    """pip hides what `configure` says, so a part that is missing must stop the build.

    An MPI library must be the one of the machine's own `mpirun`, so no wheel can hold one.
    """
    arrow = importlib.metadata.distribution("pyarrow").locate_file("pyarrow")
    given = shlex.split(os.environ.get("NETC_CONFIGURE", ""))
    return ["--with-llvm", f"--with-parquet={arrow}", "--without-mpi", *given]


class NativeBuild(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("netc has no editable install; see docs/python.md for NETC_BUILD")
        root = Path(self.root)
        self.scratch = tempfile.TemporaryDirectory(prefix="build-", dir=root)
        scratch = Path(self.scratch.name)
        build = root / os.environ.get("NETC_BUILD", scratch)
        if build == scratch:
            subprocess.run(["autoreconf", "--install"], cwd=root, check=True)
            subprocess.run(["../configure", *configure_options()], cwd=build, check=True)

        stage = scratch / "stage"
        make = ["make", f"--jobs={len(os.sched_getaffinity(0))}", "install-strip"]
        subprocess.run([*make, f"DESTDIR={stage}"], cwd=build, check=True)

        # The program and the library look for modules beside themselves.
        for pattern in ("bin/netc", "libnetc.so", "netc/*.so*", "doc/netc/arrow"):
            for file in stage.rglob(pattern):
                build_data["force_include"][str(file.resolve())] = f"netc/lib/{file.name}"
        # The package calls the library through ctypes, so one wheel serves every Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
