# Sourced by the scripts: makes .venv, and sets $root and $bin.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [ ! -d "$root/.venv" ]; then
  for python in python3 python python3.14 python3.13 python3.12 python3.11 none; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  if [ "$python" = none ]; then
    echo "refscout needs Python 3.11 or later. Install it, or see docs/install.md." >&2
    exit 1
  fi
  "$python" -m venv "$root/.venv" || { rm -rf "$root/.venv"; exit 1; }
fi

bin="$root/.venv/bin"
[ -d "$bin" ] || bin="$root/.venv/Scripts"

# install_once NAME ARGUMENTS...: runs pip again only after pyproject.toml has changed.
install_once() {
  local stamp="$root/.venv/installed-$1.toml"
  shift
  cmp -s "$root/pyproject.toml" "$stamp" && return
  echo "Installing into .venv. The first time takes a few minutes." >&2
  "$bin/python" -m pip install --quiet "$@" >&2
  cp "$root/pyproject.toml" "$stamp"
}
