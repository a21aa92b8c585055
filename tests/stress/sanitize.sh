#!/usr/bin/env bash
# Runs tests with the core under GCC's sanitizers, in a virtual environment of its own. Linux only.
#   tests/stress/sanitize.sh address    all the tests, under AddressSanitizer and UBSan
#   tests/stress/sanitize.sh thread     the threaded ones, under ThreadSanitizer
# It builds one CPU level, since each takes minutes: avx2, or PYENGINE_CPU.
set -euo pipefail
cd "$(dirname "$0")/../.."

case "${1:-}" in
  address) sanitizers=address,undefined runtime=libasan.so tests=(tests) ;;
  thread)
    sanitizers=thread runtime=libtsan.so tests=(tests/api/test_concurrency.py tests/gomocup)
    # ThreadSanitizer itself cannot start a thread in the child of a process that has several.
    tests+=(--deselect 'tests/api/test_concurrency.py::test_multiprocessing_during_a_search[fork]')
    ;;
  *) echo "usage: $0 address|thread [PYTEST OPTIONS]" >&2 && exit 2 ;;
esac

venv=".venv-$1"
python3 -m venv "$venv"
export CMAKE_ARGS="-DPYENGINE_SANITIZE=$sanitizers -DPYENGINE_LEVELS=${PYENGINE_CPU:-avx2}"
"$venv/bin/pip" install -q -Cinstall.strip=false -Ccmake.build-type=RelWithDebInfo '.[test]'

# Python itself is not built with them, and never frees some of its memory. Without address
# randomisation, the sanitizers' fixed mappings fit under every kernel.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
export TSAN_OPTIONS=halt_on_error=1:die_after_fork=0:report_thread_leaks=0
preload="$(c++ -print-file-name="$runtime") $(c++ -print-file-name=libstdc++.so)"
setarch -R env LD_PRELOAD="$preload" "$venv/bin/python" -m pytest -q --capture=sys "${tests[@]}" "${@:2}"
