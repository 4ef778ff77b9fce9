#!/bin/sh
# Unpacks Debian's data for text recognition into the environment given, with no need to be root.
# Where that cannot be done, the server fetches the data when it reads its first scan.
set -eu
folder="$(cd "$1" && pwd)/share/tessdata"
packages="tesseract-ocr-eng tesseract-ocr-rus"
command -v apt-get >/dev/null || exit 0
[ -e "$folder/rus.traineddata" ] || dpkg --status $packages >/dev/null 2>&1 && exit 0

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial "$folder"
apt="apt-get -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=10"
own_lists="-o Dir::State::lists=$scratch/lists -o Dir::Cache=$scratch"
# A new machine has no list of packages yet, and only root may make the system's.
{ $apt download $packages || { $apt $own_lists update && $apt $own_lists download $packages; }; } >/dev/null 2>&1 || exit 0
for package in ./*.deb; do dpkg --extract "$package" .; done
find usr -name '*.traineddata' -exec cp {} "$folder" \;
