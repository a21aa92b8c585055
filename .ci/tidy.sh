#!/usr/bin/env bash
# tidy.sh PATHSPEC...: clang-tidy on those C++ files as one unit, which reads the headers once.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
unit=$scratch/unit.cpp
git ls-files "$@" | sed 's|.*|#include "&"  // NOLINT(bugprone-suspicious-include)|' >"$unit"
[[ -s $unit ]]

read -ra includes < <(python -m pybind11 --includes | sed 's/-I/-isystem /g')
clang-tidy --quiet --config-file=.clang-tidy "$unit" -- -std=c++20 -I. -Isrc/cpp "${includes[@]}" \
  -mavx2 -Wno-deprecated-declarations -DPYENGINE_MODULE=core '-DPYENGINE_LEVEL=""' \
  '-DPYENGINE_COMPILER=""' '-DPYENGINE_DATA_DIR=""' 2> >(grep -v 'warnings generated' >&2)
