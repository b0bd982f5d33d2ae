"""Unpacks NVRTC, nvcc, CUDA's headers or nvdisasm from NVIDIA's wheels. core/doctor/downloads.cpp runs it.

Arguments: the folder to replace, a file that it must hold afterwards, a regular expression for the files to keep, and
the wheels as pip takes them.
It prints "received BYTES" and "unpacking" as it goes, and ends with "done", "cancelled" or "failed REASON".
Any input, or the end of the input, cancels it. It keeps to Python 3.7, for the sake of old clusters.
"""
from __future__ import annotations

import contextlib
import fcntl
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

LICENCE = re.compile(r"([^/]+)\.dist-info/(?:licenses/)?(licen[cs]e[^/]*)", re.IGNORECASE)
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Failure(Exception):
    pass


def tell(line: str) -> None:
    with contextlib.suppress(OSError):  # Nobody may be listening any more.
        os.write(1, (" ".join(line.split()) + "\n").encode(errors="replace"))


def cancel_on_input() -> None:
    with contextlib.suppress(OSError):
        os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def go_on_to_the_end() -> None:
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)


def cancel(*_: object) -> None:
    go_on_to_the_end()
    raise KeyboardInterrupt


def bytes_under(folder: Path) -> int:
    total = 0
    with contextlib.suppress(OSError):  # pip removes its files as it ends.
        for path in folder.rglob("*.whl"):
            total += path.stat().st_size
    return total


def is_pip_too_old() -> bool:
    """Before 20.3 it does not know the names that some of the wheels have."""
    about = subprocess.run([sys.executable, "-m", "pip", "--version"], cwd="/", capture_output=True, check=False)
    version = re.match(rb"pip (\d+)\.(\d+)", about.stdout)
    return version is not None and (int(version[1]), int(version[2])) < (20, 3)


def explain(log: str) -> str:
    last = (log.strip().splitlines() or ["nothing"])[-1].replace("ERROR: ", "").rstrip(".")
    if "Retrying" in log:
        return "pip could not reach its package index. Check the network, and the index that pip config names."
    if "No matching distribution" in log and is_pip_too_old():
        return "pip is older than 20.3. Type this in a terminal: python3 -m pip install --user --upgrade pip"
    return f'pip says "{last}". Check the network, and the index that pip config names.'


def download(wheels: list[str], work: Path) -> list[Path]:
    incoming, log = work / "incoming", work / "log"
    incoming.mkdir()
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps",
               "--only-binary=:all:", "--dest", str(work), *wheels]
    # pip has no count of bytes to give, but the size of its temporary files tells.
    with log.open("wb") as output, subprocess.Popen(command, cwd=work, env={**os.environ, "TMPDIR": str(incoming)},
                                                    stdin=subprocess.DEVNULL, stdout=output, stderr=output) as pip:
        try:
            most = 0
            while pip.poll() is None:
                most = max(most, bytes_under(incoming))
                tell(f"received {most}")
                with contextlib.suppress(subprocess.TimeoutExpired):
                    pip.wait(0.2)
        finally:
            pip.kill()
    if pip.returncode != 0:
        raise Failure(explain(log.read_text(errors="replace")))
    return sorted(work.glob("*.whl"))


def place_of(member: str, kept: str) -> Path | None:
    wanted, licence = re.fullmatch(f"nvidia/[^/]+/({kept})", member), LICENCE.fullmatch(member)
    if member.endswith("/") or ".." in member.split("/"):
        return None
    return Path(wanted[1]) if wanted else Path("licences", licence[1], licence[2]) if licence else None


def unpack(wheel: Path, kept: str, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.namelist():
            place = place_of(member, kept)
            if place:
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (folder / place).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                if place.parent.name == "bin":
                    (folder / place).chmod(0o755)
    wheel.unlink()


def replace(target: Path, main_file: str, kept: str, wheels: list[str], work: Path) -> None:
    files = download(wheels, work)
    tell("unpacking")
    for wheel in files:
        unpack(wheel, kept, work / "new")
    if not (work / "new" / main_file).is_file():
        raise Failure(f"the wheels hold no {main_file}.")
    go_on_to_the_end()
    if os.path.lexists(target):
        target.rename(work / "old")
    (work / "new").rename(target)


def fetch(target: Path, main_file: str, kept: str, wheels: list[str]) -> None:
    # All happens beside the target, so that a broken download leaves a working copy alone.
    work = target.with_name("fetching")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.with_name("fetching.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failure("another Kernelpad is fetching just now.") from None
        except OSError:
            pass  # Some network file systems have no locks.
        shutil.rmtree(work, ignore_errors=True)
        try:
            work.mkdir()
            replace(target, main_file, kept, wheels, work)
        finally:
            go_on_to_the_end()
            shutil.rmtree(work, ignore_errors=True)


def main() -> None:
    try:
        for number in ENDING_SIGNALS:
            signal.signal(number, cancel)
        threading.Thread(target=cancel_on_input, daemon=True).start()
        fetch(Path(sys.argv[1]).absolute(), sys.argv[2], sys.argv[3], sys.argv[4:])
        tell("done")
    except KeyboardInterrupt:
        tell("cancelled")
    except (Failure, OSError, zipfile.BadZipFile) as error:
        go_on_to_the_end()
        tell(f"failed {error}")


main()
