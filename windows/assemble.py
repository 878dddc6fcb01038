"""Builds the installer and the portable zip into dist/, on Linux. `.ci/windows` runs it; docs/windows.md explains."""

import json
import os
import shutil
import subprocess
import zipfile
from importlib.metadata import distributions, version
from pathlib import Path

from jiaodui.runtime.build import BUILT, built_parts
from jiaodui.runtime.folder import SHIPPED, ModelFolder

HERE = Path(__file__).resolve().parent
WORK, DIST = HERE.parent / "build" / "windows", HERE.parent / "dist"
CONDA, FILES = WORK / "conda", WORK / "jiaodui"
OWN = FILES / "jiaodui-files"
PYTHON = OWN / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
MOST_BYTES = 250_000_000
# Windows 10 has its own C library. The rest serves development, or windows of Python's own.
# Python learns the system's version without `_wmi` too, and that module crashes under Wine.
NEEDLESS = shutil.ignore_patterns(
    "api-ms-win-*", "ucrtbase.dll", "*.pdb", "__pycache__", "_test*", "test", "ensurepip", "idlelib", "lib2to3",
    "pydoc_data", "site-packages", "tcl*", "tk*", "_tkinter*", "turtle*", "openssl.exe", "wish*", "*.pl", "_wmi*",
)  # fmt: skip
NEEDLESS_IN_PACKAGES = ("bin", "onnx/backend/test", "**/tests", "onnxruntime/transformers", "opencc/clib/lib")


def run(*command, **options):
    subprocess.run([str(word) for word in command], check=True, **options)


def pip_install(*arguments, target=PACKAGES):
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.12"
    run("uv", "pip", "install", "--quiet", "--link-mode", "copy", *platform, "--target", target, *arguments)


def add_python():
    options = "--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge", "--no-deps"
    run("micromamba", "create", *options, "--prefix", CONDA, "--file", HERE / "conda.txt")
    for part in ("DLLs", "Lib"):
        shutil.copytree(CONDA / part, PYTHON / part, ignore=NEEDLESS)
    # Beside python.exe, Windows finds them with no help from PATH.
    shutil.copytree(CONDA / "Library" / "bin", PYTHON, ignore=NEEDLESS, dirs_exist_ok=True)
    for name in ("python.exe", "pythonw.exe", "python3.dll", "python312.dll"):
        shutil.copy(CONDA / name, PYTHON)


def add_packages():
    pip_install("--only-binary", ":all:", "--no-deps", "--requirements", HERE / "requirements.txt")
    pip_install("--no-deps", "--reinstall-package", "jiaodui", HERE.parent)
    # It names the folder that was built from.
    next(PACKAGES.glob("jiaodui-*.dist-info")).joinpath("direct_url.json").unlink()
    for folder in [folder for pattern in NEEDLESS_IN_PACKAGES for folder in PACKAGES.glob(pattern)]:
        shutil.rmtree(folder, ignore_errors=True)


def add_model():
    built = PACKAGES / "jiaodui" / "models" / SHIPPED.name / BUILT
    os.environ["JIAODUI_CACHE"] = str(built)
    built_parts(ModelFolder(SHIPPED))
    for lock in built.glob("*.lock"):
        lock.unlink()


def add_launchers():
    (OWN / "bin").mkdir()
    icon, compiler = WORK / "icon.o", ("x86_64-w64-mingw32-gcc", "-municode", "-Os", "-s", HERE / "launcher.c")
    run("x86_64-w64-mingw32-windres", "-O", "coff", "-o", icon, input=b'1 ICON "seal.ico"', cwd=HERE)
    run(*compiler, icon, "-lshlwapi", "-o", OWN / "bin" / "jiaodui.exe")
    run(*compiler, icon, "-lshlwapi", "-o", FILES / "校对.exe", "-DAPP", "-mwindows")
    shutil.copy(HERE / "user_path.py", OWN)
    (FILES / "校对使用说明.txt").write_text((HERE / "guide.txt").read_text("utf-8"), "utf-8-sig", newline="\r\n")


def add_licences():
    """A folder for each part that has licence files, and a list of all parts."""
    folder, parts = OWN / "licences", ["bert-base-chinese, by Google: Apache-2.0, as in jiaodui/LICENSE"]
    for record in sorted((CONDA / "conda-meta").glob("*.json")):
        if (package := json.loads(record.read_bytes()))["name"] in ("pip", "tk", "ucrt"):
            continue
        parts.append(f"{package['name']} {package['version']}: {package['license']}")
        if (licences := Path(package["link"]["source"], "info", "licenses")).is_dir():
            shutil.copytree(licences, folder / package["name"])
    for package in sorted(distributions(path=[str(PACKAGES)]), key=lambda package: package.name.lower()):
        facts = package.metadata
        named = [each.rpartition(" :: ")[2] for each in facts.get_all("Classifier", []) if each.startswith("License")]
        stated = facts.get("License-Expression") or ", ".join(named) or facts.get("License", "").partition("\n")[0]
        parts.append(f"{package.name} {package.version}: {stated or 'see its folder'}")
        for file in package.files:
            if any(word in str(file).lower() for word in ("licen", "copying", "notice")) and "py" not in file.suffix:
                (folder / package.name).mkdir(exist_ok=True)
                shutil.copy(file.locate(), folder / package.name / "-".join(file.parts[1:][-2:]))
    for package in ("nsis-common", "mingw-w64-common"):
        (folder / package).mkdir()
        shutil.copy(Path("/usr/share/doc", package, "copyright"), folder / package)
    (folder / "parts.txt").write_text("\n".join(parts) + "\n", "utf-8", newline="\r\n")


def pack():
    name, files = f"jiaodui-{version('jiaodui')}-windows", sorted(path for path in FILES.rglob("*") if path.is_file())
    installer, size = DIST / f"{name}-setup.exe", sum(path.stat().st_size for path in files)
    defined = {"VERSION": version("jiaodui"), "FILES": FILES, "KILOBYTES": size // 1024, "OUTPUT": installer}
    flags = (f"-D{key}={value}" for key, value in defined.items())
    in_utf8 = os.environ | {"LC_ALL": "C.UTF-8"}
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *flags, HERE / "installer.nsi", env=in_utf8)
    with zipfile.ZipFile(DIST / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in files:
            archive.write(path, path.relative_to(WORK))
    print(f"{installer.name}: {installer.stat().st_size / 1e6:.0f} MB, and {size / 1e6:.0f} MB once installed")
    if installer.stat().st_size > MOST_BYTES:
        raise SystemExit(f"the installer is over {MOST_BYTES // 10**6} MB")


def main():
    shutil.rmtree(WORK, ignore_errors=True)
    DIST.mkdir(exist_ok=True)
    for step in (add_python, add_packages, add_model, add_launchers, add_licences, pack):
        step()


if __name__ == "__main__":
    main()
