#!/usr/bin/env python3
"""Usage: gather.py WORK_FOLDER

Gathers all that goes into the one file in WORK_FOLDER/tree, from what packaging/download has fetched and built.
"""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = Path(sys.argv[1]).absolute()
TOOLS = WORK / "tools"
TREE = WORK / "tree"

PLUGINS = ["platforms/libqxcb.so", "platforms/libqwayland-generic.so", "platforms/libqoffscreen.so",
           "wayland-shell-integration/libxdg-shell.so", "wayland-decoration-client/libbradient.so",
           "wayland-decoration-client/libadwaita.so", "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
           "platforminputcontexts/libibusplatforminputcontextplugin.so", "iconengines/libqsvgicon.so",
           "imageformats/libqsvg.so", "imageformats/libqjpeg.so", "imageformats/libqgif.so"]
FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"]
# Those of conda-forge's packages that are linked into the launcher or into LLVM's library.
LINKED_IN = {"llvmdev", "libzlib", "zstd"}


def run(tool: str, *arguments: str | Path) -> str:
    return subprocess.run([TOOLS / "bin" / tool, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def with_system_folders(code: bytes) -> bytes:
    """conda writes its own folder into libraries, for such things as fontconfig's settings and the tables of dead keys.
    They must use the system's. A string keeps its place, so it is padded."""
    prefix = re.escape(bytes(TOOLS))

    def replaced(string: re.Match[bytes]) -> bytes:
        text = re.sub(prefix + rb"(?=/(etc|var)\b)", b"", string[0])
        return re.sub(prefix, b"/usr", text).ljust(len(string[0]), b"\0")

    return re.sub(prefix + rb"[^\0]*", replaced, code)


def add_code(source: Path, target: Path, taken: set[Path]) -> None:
    """With the libraries that it needs. `taken` learns of every source."""
    taken.add(source.resolve())
    target.parent.mkdir(parents=True, exist_ok=True)
    run("x86_64-conda-linux-gnu-strip", "--strip-unneeded", source, "-o", target)
    target.write_bytes(with_system_folders(target.read_bytes()))
    libraries = [name for name in run("patchelf", "--print-needed", target).split() if (TOOLS / "lib" / name).exists()]
    run("patchelf", "--remove-rpath", target)
    if libraries:
        # Unlike RUNPATH, RPATH comes before a user's LD_LIBRARY_PATH, which may have an older libstdc++ or another Qt.
        way = os.path.relpath(TREE / "lib", target.parent)
        run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{way}", target)
    for name in libraries:
        if not (TREE / "lib" / name).exists():
            add_code(TOOLS / "lib" / name, TREE / "lib" / name, taken)


def section(title: str, text: str) -> str:
    return f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n"


def terms_of(package: dict[str, Any]) -> str:
    folder = Path(package["extracted_package_dir"])
    files = [path for place in ("info/licenses", "share/licenses") for path in sorted((folder / place).rglob("*"))]
    return "\n\n".join(path.read_text(errors="replace") for path in files if path.is_file())


def sources_of(package: dict[str, Any]) -> list[str]:
    recipe = Path(package["extracted_package_dir"]) / "info/recipe"
    text = "".join(path.read_text() for name in ("meta.yaml", "rendered_recipe.yaml") for path in recipe.glob(name))
    return list(dict.fromkeys(re.findall(r"\b(?:https?|ftp)://\S+(?:\.tar\.\w+|\.tgz|\.zip)\b", text)))


def licences(taken: set[Path]) -> str:
    text = (WORK / "kernelpad/packaging/copyright").read_text()
    text += section("The one file", (HERE / "sources.txt").read_text())
    text += section("The GNU General Public License", (ROOT / "LICENSE").read_text())
    for name in ("LGPL-2.1", "LGPL-3", "MPL-2.0"):
        text += section(name, Path("/usr/share/common-licenses", name).read_text())
    release = (WORK / "qscintilla/debian/changelog").read_text().split()[1].strip("()")
    text += section(f"QScintilla {release} (GPL-3.0)", (WORK / "qscintilla/debian/copyright").read_text())
    packages = [json.loads(path.read_text()) for path in sorted((TOOLS / "conda-meta").glob("*.json"))]
    for package in packages:
        if package["name"] in LINKED_IN or any(TOOLS.resolve() / name in taken for name in package["files"]):
            # The parts of one recipe may leave the terms to another part.
            sources = sources_of(package)
            siblings = (other for other in [package, *packages] if other is package or sources_of(other) == sources)
            terms = next(filter(None, map(terms_of, siblings)), None)
            if not terms or not sources:
                sys.exit(f"gather.py: the package {package['name']} lacks its licence, or the address of its source")
            about = f"conda-forge's package {package['fn']}\n" + "".join(f"Source: {place}\n" for place in sources)
            text += section(f"{package['name']} {package['version']} ({package['license']})", f"{about}\n{terms}")
    return text


def main() -> None:
    shutil.rmtree(TREE, ignore_errors=True)
    taken: set[Path] = set()
    add_code(WORK / "kernelpad/bin/launcher", WORK / "launcher", taken)
    for program in ("kernelpad/bin/kernelpad", "kernelpad/bin/kpad", "parts/libkernelpad_llvm.so"):
        add_code(WORK / program, TREE / "bin" / Path(program).name, taken)
    for plugin in PLUGINS:
        add_code(TOOLS / "lib/qt6/plugins" / plugin, TREE / "plugins" / plugin, taken)
    (TREE / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")

    shutil.copytree(ROOT / "samples", TREE / "share/samples")
    (TREE / "share/fonts").mkdir()
    for path in [HERE / "fonts.conf", *(Path("/usr/share/fonts/truetype/dejavu", name) for name in FONTS)]:
        shutil.copy(path, TREE / "share/fonts")
    (TREE / "share/copyright").write_text(licences(taken))


main()
