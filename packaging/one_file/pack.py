#!/usr/bin/env python3
"""Appends the files of a folder to the launcher, once it has seen that every program and library will load on a system
that has nothing but an old glibc.

The result is the launcher, then each file as a zstd frame, then an index, and last "kernelpad index " with the offset
of that index in 16 digits. The index has a line for each file: SHA256 OFFSET PACKED_SIZE SIZE "PATH".
"""
import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path

OF_GLIBC = {"ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2",
            "librt.so.1", "libutil.so.1"}


def numbers_of(version: str) -> list[int]:
    """A name such as ABI_DT_RELR counts as later than any release."""
    return [int(part) if part.isdigit() else sys.maxsize for part in version.split(".")]


def faults_of(path: Path, glibc: str) -> list[str]:
    about = subprocess.run(["objdump", "--private-headers", path], capture_output=True, text=True, check=True,
                           env={"PATH": "/usr/bin:/bin", "LC_ALL": "C"}).stdout
    highest = max(re.findall(r" GLIBC_(\S+)", about), key=numbers_of, default="0")
    faults = [f"{path} needs glibc {highest}, which is later than {glibc}"] * (numbers_of(highest) > numbers_of(glibc))
    places = [place for line in re.findall(r"^ +R(?:UN)?PATH +(.+)", about, re.MULTILINE) for place in line.split(":")]
    faults += [f"{path} looks for libraries in {place}" for place in places if not place.startswith("$ORIGIN")]
    folders = [Path(place.replace("$ORIGIN", str(path.parent))) for place in places]
    for name in re.findall(r"^ +NEEDED +(\S+)", about, re.MULTILINE):
        if name not in OF_GLIBC and not any((folder / name).exists() for folder in folders):
            faults.append(f"{path} needs {name}, which is not packed")
    return faults


def compressed(path: Path, kept: Path, level: int) -> bytes:
    if not kept.exists():
        draft = kept.with_suffix(".part")
        subprocess.run(["zstd", "--quiet", "--force", "--check", f"-{level}", path, "-o", draft], check=True)
        draft.rename(kept)
    return kept.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--glibc", required=True, help="the latest version that a file may need")
    parser.add_argument("--cache", type=Path, required=True, help="a folder that keeps the compressed files")
    parser.add_argument("--level", type=int, default=19, help="zstd's")
    for name in ("launcher", "folder", "output"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()

    files = sorted(path for path in options.folder.rglob("*") if path.is_file())
    programs = [path for path in [options.launcher, *files] if path.read_bytes().startswith(b"\x7fELF")]
    faults = [fault for path in programs for fault in faults_of(path, options.glibc)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"All {len(programs)} programs and libraries need only glibc {options.glibc}.")

    options.cache.mkdir(parents=True, exist_ok=True)
    whole = bytearray(options.launcher.read_bytes())
    index = ""
    for path in files:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        frame = compressed(path, options.cache / digest, options.level)
        index += f'{digest} {len(whole)} {len(frame)} {path.stat().st_size} "{path.relative_to(options.folder)}"\n'
        whole += frame
    options.output.write_bytes(whole + f"{index}kernelpad index {len(whole):016}".encode())
    options.output.chmod(0o755)
    for kept in options.cache.iterdir():
        if kept.name not in index:
            kept.unlink()


main()
