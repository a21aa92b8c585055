#!/usr/bin/env bash
# Windows, from x86-64 Debian: builds the wheel and the brain's zip, and tries both under Wine.
# Needs micromamba, clang, lld, g++-mingw-w64-x86-64-posix and wine.
#
# Usage: tests/stress/wine.sh [STEP...], of the steps below. With none, it takes them all.
# PYTHON names a Python with pyengine built from this source, and WORK the folder to work in.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=${PYTHON:-.venv/bin/python}
work=$(realpath -m "${WORK:-build/wine}")
version=$("$python" -c "import sys; print(*sys.version_info[:2], sep='.')")

export WINDOWS_PYTHON=$work/python WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy needs more of the C library than Wine has. No prefix needs .NET or a browser.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
packages=$WINDOWS_PYTHON/Lib/site-packages

# Its standard streams are pipes, since under Wine it cannot start with a file for one.
windows_python() {
  : | env -u PYTHONPATH WINEPATH="Z:$WINDOWS_PYTHON;Z:$WINDOWS_PYTHON/Library/bin" \
    wine "$WINDOWS_PYTHON/python.exe" "$@" 2>&1 | cat
}

pip_for_windows() {
  "$work/tools/bin/pip" install --quiet --upgrade --no-compile --platform win_amd64 \
    --only-binary :all: --target "$packages" "$@"
}

step_tools() {
  mkdir -p "$work"
  wineboot --init # or Wine's note of a new prefix would be taken for Python's first output
  "$python" -m venv "$work/tools"
  "$work/tools/bin/pip" install --quiet scikit-build-core pybind11 cython cmake ninja
  micromamba create --yes --quiet --prefix "$WINDOWS_PYTHON" --platform win-64 \
    --channel conda-forge "python=$version"
  rm -rf "${WINDOWS_PYTHON:?}/lib" # pip's own packages, in a folder that Wine could take for Lib
  # pip leaves out the last three, which only Windows needs.
  pip_for_windows pyinstaller pefile pywin32-ctypes colorama
  # pydantic, which the server needs, takes random bytes from a library that Wine 8 lacks.
  x86_64-w64-mingw32-gcc-posix -shared -x c - -o "$WINDOWS_PYTHON/bcryptprimitives.dll" <<'END'
#include <windows.h>
#include <ntsecapi.h>
BOOL ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
}

step_wheel() {
  rm -rf "$work/dist"
  PATH=$work/tools/bin:$PATH _PYTHON_HOST_PLATFORM=win-amd64 \
    SETUPTOOLS_EXT_SUFFIX=.cp${version/./}-win_amd64.pyd \
    "$work/tools/bin/pip" wheel . --no-deps --no-build-isolation --wheel-dir "$work/dist" \
    --config-settings build-dir="$work/cmake" \
    --config-settings cmake.toolchain-file="$PWD/tests/stress/mingw.cmake"
  pip_for_windows "$(echo "$work"/dist/*.whl)[test]"
}

step_signature() {
  local code="import pyengine; print(pyengine.bench().signature, end='')" ours theirs
  ours=$("$python" -c "$code")
  for level in $(windows_python -c "from pyengine._native import LEVELS; print(*LEVELS, end='')"); do
    theirs=$(PYENGINE_CPU=$level windows_python -c "$code")
    echo "Windows, $level: signature $theirs; this machine: $ours"
    [[ $theirs == "$ours" ]]
  done
  [[ -v theirs ]]
}

step_zip() {
  windows_python packaging/windows_zip.py "Z:$work/dist"
}

# In a new prefix, with no Python and none of its libraries, from a folder with an awkward name.
step_games() (
  export WINEPREFIX=$work/bare WINEDLLOVERRIDES="mscoree,mshtml="
  rm -rf "$WINEPREFIX"
  wineboot --init
  wineserver --wait
  trap 'wineserver --kill' EXIT
  wineserver --persistent
  wineboot # or the brain's start would include that of Windows
  local folder="$WINEPREFIX/drive_c/Piškvorky 五子棋"
  "$python" -m zipfile --extract "$work"/dist/*.zip "$folder"
  "$python" tests/stress/brain_games.py env -u PYTHONPATH wine "$folder/pbrain-pyengine.exe"
)

# The test that is left out needs a symbolic link, which Wine only pretends to make.
step_tests() {
  windows_python -m pytest -p no:cacheprovider tests/{api,cli,formats,gomocup} \
    --deselect tests/cli/test_files.py::test_a_review_saved_over_a_collection_changes_only_its_game
}

steps=("$@")
((${#steps[@]})) || steps=(tools wheel signature zip games tests)
for step in "${steps[@]}"; do
  "step_$step"
done
