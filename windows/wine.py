"""A new Wine prefix that stands in for Windows 10, for a Chinese user whose name has a space."""

import os
import shutil
import subprocess
from pathlib import Path

from assemble import CONDA, run

USER = "张 三"
# Rust's wheels ask for random bytes in a way that Wine 8 lacks.
RANDOM_BYTES = b"""#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""


class Wine:
    def __init__(self, folder):
        self.drive, self.opened, tools = folder / "prefix" / "drive_c", folder / "opened", folder / "tools"
        self.home = self.drive / "users" / USER
        # Wine opens an address with this command.
        tools.mkdir(parents=True)
        (tools / "xdg-open").write_text(f'#!/bin/sh\ncd "{folder}"; echo "$1" > opening; mv opening opened')
        (tools / "xdg-open").chmod(0o700)
        self._environment = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
        self._environment |= {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            # NumPy needs Microsoft's own C library. The others would wait for a click, or change Linux's menus.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
            "USER": USER,
            # Wine links the user's folders to those of this home.
            "HOME": str(folder),
            "LOCPATH": str(tools),
            "LC_ALL": "zh_CN.UTF-8",
            "HF_HUB_OFFLINE": "1",
        }
        run("localedef", "-i", "zh_CN", "-f", "UTF-8", tools / "zh_CN.UTF-8")

    def set_up(self):
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self.settle()
        system = self.drive / "windows" / "system32"
        shutil.copy(CONDA / "ucrtbase.dll", system)
        dll = system / "bcryptprimitives.dll"
        run("x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-ladvapi32", "-o", dll, input=RANDOM_BYTES)

    def start(self, *command, output=subprocess.DEVNULL, cwd=None):
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *map(str, command)], env=self._environment, cwd=cwd, **streams)

    def run(self, *command, cwd=None):
        """Gives what it printed. Under Wine, Python cannot print to a file of Linux, but can to a pipe."""
        process = self.start(*command, output=subprocess.PIPE, cwd=cwd)
        said = process.communicate(timeout=600)[0].decode(errors="replace")
        assert process.returncode == 0, f"{command} gave {process.returncode}: {said}"
        return said

    def settle(self, flag="--wait"):
        """Until every program has ended and the registry is on disk."""
        subprocess.run(["wineserver", flag], env=self._environment, timeout=300)

    def registry(self):
        self.settle()
        return Path(self._environment["WINEPREFIX"], "user.reg").read_text()
