#!/usr/bin/env bash
# Builds the JavaScript package into js/dist, and packs it as dist/pyengine-connect5-VERSION.tgz.
# Needs Node.js, CMake, and either Emscripten on the PATH or micromamba to install it with.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
work=${PYENGINE_JS_BUILD:-$PWD/build/js}

if ! command -v emcmake >/dev/null; then
  tools=$work/tools
  if [[ ! -d $tools/binaryen ]]; then
    micromamba create -qy -p "$tools/emscripten" -c conda-forge emscripten=4.0.9
    # The one that comes with it is too old to link at -O3.
    micromamba create -qy -p "$tools/binaryen" -c conda-forge binaryen=121
  fi
  export PATH="$PATH:$tools/emscripten/bin" EM_BINARYEN_ROOT=$tools/binaryen
fi

emcmake cmake -S . -B "$work/core" -DPYENGINE_JAVASCRIPT=ON --log-level=WARNING "$@"
cmake --build "$work/core" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
cmp "$work"/core/{simd,relaxed}/core.js # one loader serves both

cd js
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
rm -rf dist && mkdir -p dist/data
npx tsc -p src
cp "$work/core/simd/core.js" dist/emscripten.js
cp "$work/core/simd/core.wasm" dist/core.wasm
cp "$work/core/relaxed/core.wasm" dist/core-relaxed.wasm

# Static hosts do not compress files of unknown kinds, so these come compressed. Each has a URL
# that is spelled out, which is how bundlers find them.
{
  echo "export const files = {"
  for path in ../src/pyengine/data/*.{weights,proof}; do
    name=$(basename "$path")
    gzip -n <"$path" >"dist/data/$name.bin"
    echo "  \"$name\": new URL(\"./data/$name.bin\", import.meta.url).href,"
  done
  echo "};"
} >dist/files.js

rm -rf "$work/package" && mkdir -p "$work/package" ../dist
cp -r package.json README.md ../LICENSE dist example "$work/package"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' ../pyproject.toml)
destination=$PWD/../dist
cd "$work/package"
npm pkg delete private devDependencies
npm pkg set version="$version"
npm pack --silent --pack-destination "$destination"
