#!/usr/bin/env bash
# Sets up .venv with the training extra where needed and runs the tests. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/.ci/venv.sh"
cd "$root"
# The release of PyTorch that the tests are known to pass on. One that is there already stays.
"$bin/python" -m pip show --quiet torch >/dev/null 2>&1 ||
  "$bin/python" -m pip install --no-compile torch==2.13.0
# Most of these packages' modules are never imported, and compiling them all is slow.
install_once tests --no-compile -e ".[training,dev]"
"$bin/python" -m pytest "$@"
if [ $# -eq 0 ]; then
  if command -v npm >/dev/null; then
    npm ci --no-audit --no-fund
    npm test
  else
    echo "Skipped the plugin's own tests: they need Node.js 20 or later, with npm."
  fi
fi
