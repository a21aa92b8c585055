#!/usr/bin/env bash
# emulate.sh [DEPTH]: other processors and systems, from x86-64 Debian. Needs qemu-user,
# g++-aarch64-linux-gnu, clang, clang-16, libc++-16-dev, libc++abi-16-dev, lld,
# g++-mingw-w64-x86-64-posix and wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all
trap 'wineserver -w; rm -r "$scratch"' EXIT
depth=${1:-12}

field() { python3 -c "import json, sys; print(json.load(sys.stdin)['$1'])"; }
export CMAKE_ARGS=-DPYENGINE_LEVELS=all
expected=$(python3 run.py bench --depth "$depth" --json | field signature)

agrees() {
  echo "$1: signature $2; this machine: $expected"
  [[ $2 == "$expected" ]]
}

old=$(qemu-x86_64 -cpu Nehalem .venv/bin/python -m pyengine bench --depth "$depth" --json)
[[ $(field cpu_level <<<"$old") == baseline ]]
agrees "x86-64 without AVX2, on the baseline core" "$(field signature <<<"$old")"

# One unit, as in a wheel.
printf '#include "%s"\n' tests/stress/signature.cpp \
  src/cpp/{board,eval,search,proof,solver,engine}/*.cpp >"$scratch/unit.cpp"
core=(-std=c++20 -O3 -DNDEBUG -pthread -I. -Isrc/cpp "$scratch/unit.cpp")
arguments=(src/pyengine/data "$depth")

gcc -shared -fPIC tests/stress/count_instructions.c -o "$scratch/count.so"
for kernels in -DPYENGINE_PORTABLE -march=armv8-a -march=armv8.2-a+dotprod; do
  aarch64-linux-gnu-g++ "${core[@]}" "$kernels" -fno-tree-slp-vectorize -static -o "$scratch/arm"
  signature=$(qemu-aarch64 -plugin "$scratch/count.so" "$scratch/arm" "${arguments[@]}" 2>"$scratch/counts")
  millions=$(awk '{ sum += $1 } END { print int(sum / 1e6) }' "$scratch/counts")
  agrees "aarch64 with $kernels, in $millions million instructions" "$signature"
done

# Debian's default libc++ is too old to have the range algorithms.
clang++-16 "${core[@]}" -stdlib=libc++ -o "$scratch/libc++"
agrees "Clang with libc++, as on macOS" "$("$scratch/libc++" "${arguments[@]}")"

mingw=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
clang++ "${core[@]}" --target=x86_64-w64-mingw32 -fuse-ld=lld -femulated-tls -static -L"$mingw" \
  -isystem "$mingw/include/c++" -isystem "$mingw/include/c++/x86_64-w64-mingw32" -o "$scratch/win.exe"
agrees "Clang for Windows" "$(wine "$scratch/win.exe" "${arguments[@]}" | tr -d '\r')"
