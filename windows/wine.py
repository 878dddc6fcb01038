"""A new Wine prefix that stands in for Windows 10, for a Chinese user whose name has a space."""

import os
import shutil
import subprocess
from pathlib import Path

from build import CONDA, run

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
            # NumPy needs Microsoft's own C library. The others would ask to be downloaded, or change Linux's menus.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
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

    def start(self, *command, **options):
        return subprocess.Popen(["wine", *map(str, command)], env=self._environment, **options)

    def run(self, *command, status=0, **options):
        """Gives what it printed. That goes through a file, since Wine's services would hold a pipe open."""
        with (output := self.opened.with_name("output")).open("wb") as file:
            process = self.start(*command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options)
        ended, said = process.wait(900), output.read_text("utf-8", "replace")
        assert ended == status, f"{command} gave {ended}: {said}"
        return said

    def settle(self, flag="--wait"):
        """Until every program has ended and the registry is on disk."""
        subprocess.run(["wineserver", flag], env=self._environment, timeout=300)

    def registry(self):
        self.settle()
        return Path(self._environment["WINEPREFIX"], "user.reg").read_text()
