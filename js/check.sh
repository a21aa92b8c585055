#!/usr/bin/env bash
# After build.sh: installs the packed file outside the checkout, checks its types as a user's
# program sees them, and runs the tests on it. They need Chromium, and pyengine in `python`.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export PATH="$PWD/node_modules/.bin:$PATH"

version=$(sed -n 's/^version = "\(.*\)"/\1/p' ../pyproject.toml)
packed=$PWD/../dist/pyengine-connect5-$version.tgz
cp -r test example "$scratch"
# The manual's examples run too, each as a program of its own.
awk -v to="$scratch/example/manual" '/^```js/ { n++; on = 1; next } /^```/ { on = 0 }
  on { print >(to n ".js") }' ../docs/javascript.md
playwright=$PWD/node_modules/playwright-core

cd "$scratch"
echo '{ "type": "module" }' >package.json
npm install --silent --no-audit --no-fund "$packed" "$playwright"
tsc -p example
for program in example/manual*.js; do node "$program"; done
node --test --test-concurrency=1 --test-timeout=600000 --test-reporter=spec test/*.test.js
