#!/bin/sh
# Installs those of the Debian packages that are missing: the ones named, or with no argument the
# ones that `make` and `make test` need.
set -eu

[ $# -gt 0 ] || set -- gcc g++ libc6-dev make pkg-config \
    libassimp-dev libpng-dev libjpeg-dev libjansson-dev zlib1g-dev libxxhash-dev libstb-dev \
    libdraco-dev libmeshoptimizer-dev libwebp-dev libutf8proc-dev libzip-dev libexpat1-dev liblz4-dev liblzma-dev \
    libdeflate-dev libgif-dev libsdl2-dev check libosmesa6-dev librsvg2-bin poppler-utils mupdf-tools ghostscript \
    libxml2-utils python3-jsonschema xvfb xdotool \
    python3-cffi python3-numpy python3-setuptools python3-wheel python3-pytest python3-pil python3-distributed \
    python3-matplotlib

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install what your system has for these packages:"
    printf '    %s\n' "$@"
    exit 0
fi

missing=
for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
        grep -qx installed || missing="$missing $package"
done
if [ -z "$missing" ]; then
    echo "All packages are installed."
    exit 0
fi

as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo. As root, run: apt-get update && apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing:$missing"
# One unreachable source of packages need not stop an installation from the others.
$as_root apt-get update -qq || echo "apt-get update failed; trying the lists as they are." >&2
# shellcheck disable=SC2086 # The list is meant to be split.
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 $missing
