# shellcheck shell=bash
# Functions that the scripts share.

# Where tools and builds are kept between runs.
cache=$(realpath -m "${TICKSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tickscope}")

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
    has apt-get || fail "install what Debian calls: $*"
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y -o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install FOLDER PACKAGE...: puts the packages first on the PATH.
conda_install() {
    local prefix=$cache/$1
    shift
    if [[ ! -e $prefix/.complete ]]; then
        has micromamba || fail "install micromamba, or by other means: $*"
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" -c conda-forge "$@"
        touch "$prefix/.complete"
    fi
    PATH=$prefix/bin:$PATH
}

# A virtual display with software OpenGL, and tools to type on it and photograph it.
need_virtual_display() {
    apt_install xvfb xauth xdotool imagemagick libgl1 libglx-mesa0 libgl1-mesa-dri \
        libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
}
