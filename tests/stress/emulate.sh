#!/usr/bin/env bash
# Other processors, under qemu-user, from x86-64 Debian. Needs qemu-user and g++-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
depth=10

field() { .venv/bin/python -c "import json, sys; print(json.load(sys.stdin)['$1'])"; }
expected=$(python3 run.py bench --depth $depth --json | field signature)

old=$(qemu-x86_64 -cpu Nehalem .venv/bin/python -m pyengine bench --depth $depth --json)
echo "x86-64 without AVX2: $(field cpu_level <<<"$old"), signature $(field signature <<<"$old")"

aarch64-linux-gnu-g++ -std=c++20 -O2 -static -pthread -Isrc/cpp -o "$scratch/signature" \
  tests/stress/signature.cpp src/cpp/{board,eval,search,search/solver}/*.cpp
arm=$(qemu-aarch64 "$scratch/signature" src/pyengine/data $depth)
echo "aarch64: signature $arm; this machine: $expected"

[[ $(field cpu_level <<<"$old") == baseline ]]
[[ $(field signature <<<"$old") == "$expected" && $arm == "$expected" ]]
