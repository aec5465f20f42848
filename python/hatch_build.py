"""Compiles the library and the command into a wheel. It needs Go and a C compiler."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GoBuild(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("Building topolearn needs Go 1.26 (https://go.dev/dl) and a C compiler on the path.")
        package = Path(self.root, "python", "topolearn")
        self.folder = Path(tempfile.mkdtemp())
        file_name = runpy.run_path(str(package / "_library.py"))["FILE_NAME"]
        # An editable install imports the package from the clone, so its library goes there.
        library = (package if version == "editable" else self.folder) / file_name
        command = self.folder / ("topolearn.exe" if sys.platform == "win32" else "topolearn")
        self.compile("./cmd/libtopolearn", library, "-buildmode=c-shared")
        # On Linux a position-independent program shares the library's compiled packages, which halves the wait.
        self.compile("./cmd/topolearn", command, "-buildmode=pie")
        library.with_suffix(".h").unlink()
        build_data["force_include"][str(library)] = f"topolearn/{library.name}"
        build_data["shared_scripts"][str(command)] = command.name
        if "TOPOLEARN_LICENCES" in os.environ:
            build_data["extra_metadata"][os.environ["TOPOLEARN_LICENCES"]] = "licences"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag([library, command])}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)

    def compile(self, package: str, output: Path, mode: str) -> None:
        linking = f"-ldflags=-s -X main.version={self.metadata.version}"
        command = ["go", "build", mode, "-trimpath", "-buildvcs=false", linking, "-o", str(output), package]
        subprocess.run(command, cwd=self.root, env={**os.environ, "CGO_ENABLED": "1"}, check=True)


def platform_tag(files: list[Path]) -> str:
    """On Linux the tag names the oldest glibc that has every symbol which the files use."""
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    minors = [int(minor) for file in files for minor in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes())]
    if platform.startswith("linux_") and minors:
        return f"manylinux_2_{max(minors)}_{platform.removeprefix('linux_')}"
    return platform
