#!/usr/bin/env bash
# Sets up .venv where needed and runs refscout. With no arguments it runs the demo.
set -euo pipefail
source "$(dirname "$0")/.ci/venv.sh"
install_once product -e "$root"
exec "$bin/python" -m refscout "${@:-demo}"
