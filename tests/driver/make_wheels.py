"""Usage: make_wheels.py FOLDER REAL_NVRTC MAIN_FILE WHEEL...

Writes tiny wheels of the given names, for pip to find in place of NVIDIA's. Their NVRTC leaves all work to the real
one, but calls itself 12.4, 12.9, 13.0 or 13.4, and claims compute capabilities 6.0 and 9.0 alone.
Their nvcc only says what it is.
"""
import subprocess
import sys
import zipfile
from pathlib import Path

STAND_IN = """#include <stdio.h>
#include <stdlib.h>
extern "C" {
FILE* importsFopenLikeTheRealOne(const char* path) { return fopen(path, "r"); }
int nvrtcVersion(int* major, int* minor) {
    *major = MAJOR;
    *minor = getenv("STAND_IN_IS_UNFIT") ? 4 : MAJOR == 12 ? 9 : 0;
    return 0;
}
int nvrtcGetNumSupportedArchs(int* count) { *count = 2; return 0; }
int nvrtcGetSupportedArchs(int* all) { all[0] = 60; all[1] = 90; return 0; }
}"""
NVCC = """#!/bin/sh
if [ "$1" = --version ]; then echo 'Cuda compilation tools, release 13.0, V13.0.88'; else echo compute_90; fi
"""


def stand_in(real: Path, major: str, output: Path) -> bytes:
    builtins = sorted(real.parent.glob("libnvrtc-builtins.so.*"))[:1]
    subprocess.run(["g++", "-shared", "-fPIC", f"-DMAJOR={major}", "-o", output, "-x", "c++", "-", "-x", "none",
                    "-Wl,--no-as-needed", real, *builtins, f"-Wl,-rpath,{real.parent}"],
                   input=STAND_IN, text=True, check=True)
    return output.read_bytes()


def main(folder: Path, real: Path, main_file: str, wheels: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    for wheel in wheels:
        name, version = wheel.replace("-", "_").split("==")
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
            info = f"{name}-{version}.dist-info"
            archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            archive.writestr(f"{info}/licenses/License.txt", "terms")
            if "nvrtc" in name:
                archive.writestr(f"nvidia/cuda/{main_file}", stand_in(real, main_file[-2:], folder / "library"))
                archive.writestr("nvidia/cuda/include/cuda_fp16.h", "")
            elif "nvdisasm" in name:
                archive.writestr(f"nvidia/cuda/{main_file}", "#!/bin/sh\necho '/*0000*/ EXIT ;'\n")
            elif name == "nvidia_cuda_nvcc":
                archive.writestr("nvidia/cuda/bin/nvcc", NVCC)
            elif name == "nvidia_nvvm":
                archive.writestr("nvidia/cuda/nvvm/bin/cicc", "")
            else:
                archive.writestr("nvidia/cuda/lib/libcurand.so.10", "")


main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:])
