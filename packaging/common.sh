# shellcheck shell=bash
# The set-up that the scripts of this folder share. Source it; it runs nothing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each is a package and what it is for.
# shellcheck disable=SC2034 # The scripts use it.
build_packages=(
    "g++: the C++ compiler, which nvcc needs too"
    "cmake: configures the build"
    "ninja-build: runs the build"
    "libcli11-dev: kpad's command line"
    "libeigen3-dev: computes the answers to a program's cuBLAS calls"
    "libfmt-dev: formats messages"
    "libgif-dev: writes animations"
    "libllvm19: compiles the kernels that the simulator spends its time in"
    "libseccomp-dev: confines whole programs"
    "libstb-dev: reads and writes images"
    "libtomlplusplus-dev: reads a playground's set-up"
    "nlohmann-json3-dev: JSON reports and the worker's messages"
    "qt6-base-dev: the window"
    "qt6-qpa-plugins: connects the window to a display"
    "qt6-svg-dev: the window's icons"
    "libgl-dev: Qt's build files ask for it"
    "libqscintilla2-qt6-dev: the editor"
    "fonts-dejavu-core: fonts for the window, the editor and saved plots"
)

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "${0##*/}: $*"
    exit 1
}

# Takes entries like those of build_packages, and installs the missing ones.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is no Debian or Ubuntu, so nothing is installed. If a step fails, get your system's versions of:"
        printf '  %s\n' "$@" >&2
        return
    fi
    local installed entry missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "${@%%:*}" 2>/dev/null || true)
    for entry in "$@"; do
        grep --quiet --line-regexp --fixed-strings "installed ${entry%%:*}" <<<"$installed" || missing+=("$entry")
    done
    ((${#missing[@]} > 0)) || return 0

    say "Installing these packages:"
    printf '  %s\n' "${missing[@]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo here. As root, run: apt-get install ${missing[*]%%:*}"
        as_root=(sudo)
    fi
    # One broken source among many should not end the set-up. Nor should lists that another program is updating.
    "${as_root[@]}" apt-get update -qq || say "Going on with the package lists as they are."
    # A freshly started Ubuntu installs its updates in the background, and holds apt's lock meanwhile. Unless it is
    # told to be very quiet, apt-get says whom it waits for.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q --yes --no-install-recommends \
        -o DPkg::Lock::Timeout=-1 "${missing[@]%%:*}" >&2 ||
        fail "apt-get could not install them, for the reason above." \
            "If it cannot find one of them: Kernelpad needs Debian 12, Ubuntu 24.04 or later."
}

# Has the built kpad fetch whatever it lacks of NVIDIA's.
fetch_missing() {
    [[ $("$root/build/bin/kpad" doctor --json) == *'"offers": []'* ]] && return
    python3 -m pip --version >/dev/null 2>&1 || install_packages "python3-pip: downloads NVIDIA's wheels"
    "$root/build/bin/kpad" doctor --fetch >&2 || say "Going on as it is. To try again, run build/bin/kpad doctor."
}

configure() { (cd "$root" && cmake --preset default --log-level=WARNING -DKERNELPAD_GUI=ON "$@" >/dev/null); }
