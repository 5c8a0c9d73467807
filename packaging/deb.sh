#!/bin/sh
# For `make deb`: turns the installation staged in BUILD/deb/debian/cleave into a package in BUILD.
# Usage: deb.sh BUILD VERSION ABI
set -eu
umask 022
version=$2 abi=$3 root=debian/cleave
cd "$1/deb"

strip --strip-unneeded $root/usr/bin/* $root/usr/libexec/cleave/* $root/usr/lib/*/*.so."$version"
strip --strip-debug $root/usr/lib/*/*.a
gzip -9n $root/usr/share/man/man1/cleave.1

mkdir $root/DEBIAN
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
printf '%s\n' "libcleave $abi cleave (>= $version)" "libcleave-sdl $abi cleave (>= $version)" \
    >$root/DEBIAN/shlibs

# dpkg-shlibdeps works only beside a source package's control file.
printf 'Source: cleave\n\nPackage: cleave\nArchitecture: any\n' >debian/control
# loaded.so is empty, but linked with the libraries that are loaded when a file needs them.
depends=$(dpkg-shlibdeps -O -xcleave --warnings=0 $root/usr/bin/* $root/usr/libexec/cleave/* \
    $root/usr/lib/*/*.so."$version" loaded.so)

cat >$root/DEBIAN/control <<END
Package: cleave
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEB_MAINTAINER:-The cleave project}
Section: graphics
Priority: optional
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: shared-mime-info
Suggests: pkg-config, libpng-dev, libjpeg-dev, libjansson-dev, libsdl2-dev
Description: BSP-tree software rasterizer that draws every surface in exact order
 Renders models, Quake levels and scenes with correct transparency and the same
 pixels on any machine, with no GPU or display. Also writes vector figures and
 sorted meshes. This package has the programs, the libraries and their headers.
END
dpkg-deb --root-owner-group -Zgzip --build $root ..
