#!/usr/bin/env bash
# Other processors and systems, from x86-64 Debian. Needs qemu-user, g++-aarch64-linux-gnu, clang,
# libc++-dev, libc++abi-dev, lld, g++-mingw-w64-x86-64-posix and wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all
trap 'wineserver -w; rm -r "$scratch"' EXIT
depth=10

field() { .venv/bin/python -c "import json, sys; print(json.load(sys.stdin)['$1'])"; }
export CMAKE_ARGS=-DPYENGINE_LEVELS=all
expected=$(python3 run.py bench --depth $depth --json | field signature)

agrees() {
  echo "$1: signature $2; this machine: $expected"
  [[ $2 == "$expected" ]]
}

old=$(qemu-x86_64 -cpu Nehalem .venv/bin/python -m pyengine bench --depth $depth --json)
[[ $(field cpu_level <<<"$old") == baseline ]]
agrees "x86-64 without AVX2, on the baseline core" "$(field signature <<<"$old")"

core=(-std=c++20 -O2 -pthread -Isrc/cpp tests/stress/signature.cpp
  src/cpp/{board,eval,search,solver,engine,verify}/*.cpp)
arguments=(src/pyengine/data "$depth")

aarch64-linux-gnu-g++ "${core[@]}" -static -o "$scratch/arm"
agrees aarch64 "$(qemu-aarch64 "$scratch/arm" "${arguments[@]}")"

clang++ "${core[@]}" -stdlib=libc++ -o "$scratch/libc++"
agrees "Clang with libc++, as on macOS" "$("$scratch/libc++" "${arguments[@]}")"

mingw=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
clang++ "${core[@]}" --target=x86_64-w64-mingw32 -fuse-ld=lld -femulated-tls -static -L"$mingw" \
  -isystem "$mingw/include/c++" -isystem "$mingw/include/c++/x86_64-w64-mingw32" -o "$scratch/win.exe"
agrees "Clang for Windows" "$(wine "$scratch/win.exe" "${arguments[@]}" | tr -d '\r')"
