# What the benchmarks of large inputs share. It builds lexfill, and moves to a temporary folder.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
export LC_ALL=C

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cargo build --release --quiet --manifest-path "$root/Cargo.toml"
lexfill=$(realpath "${CARGO_TARGET_DIR:-$root/target}/release/lexfill")
de=$LEXFILL_DATA/de-en
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

print_header() {
  echo '| Job | CPU s | Wall s | MiB |'
  echo '|---|---|---|---|'
}

# Usage: measure NAME COMMAND...
measure() {
  local name=$1
  shift
  /usr/bin/time -o cost -f '%U %S %e %M' "$@" > /dev/null 2> log || { cat log >&2; exit 1; }
  awk -v name="$name" '{ printf "| %s | %.1f | %.1f | %.0f |\n", name, $1 + $2, $3, $4 / 1024 }' cost
}
