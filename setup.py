"""Has `make` build the parts of the Python package that are C. pyproject.toml has the rest."""

import os
import re
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

BUILD = os.environ.get("BUILD", "build")
SCRATCH = Path(BUILD, "setuptools")


class BuildWithMake(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        home = Path(self.build_lib, "botwright", "_home")
        command = ["make", f"-j{os.cpu_count()}", f"BUILD={BUILD}", f"PYTHON_HOME={home}"]
        if subprocess.run([*command, "python-home"]).returncode:
            raise SystemExit("Botwright's C did not build; see above for any missing packages.")


class WithLibraries(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class ForAnyPython(bdist_wheel):  # type: ignore[misc]
    """The libraries are called through ctypes, so they depend on the platform alone."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


SCRATCH.mkdir(parents=True, exist_ok=True)
version = re.findall(r'VERSION "(.*)"', Path("lab/common/version.h").read_text())[0]
setup(
    version=version.replace("~", "."),
    distclass=WithLibraries,
    cmdclass={"build_py": BuildWithMake, "bdist_wheel": ForAnyPython},
    options={"build": {"build_base": str(SCRATCH)}, "egg_info": {"egg_base": str(SCRATCH)}},
)
