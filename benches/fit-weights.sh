#!/usr/bin/env bash
# Usage: benches/fit-weights.sh DATA MODELS [ROUNDS]
# Refits src/scoring/weights.tsv on the dev sets of the research data's six systems. DATA is that data,
# and MODELS a folder with a model for each system, under names such as de-en. Fitting starts from
# the present weights. A round takes about two CPU minutes.
set -euo pipefail
data=$(realpath "$1")
models=$(realpath "$2")
rounds=${3:-4}
cd "$(dirname "$0")/.."

systems=()
for pair in de-en en-es ru-en fi-en en-de en-ru; do
  systems+=("$data/$pair/moses-biglm.ini" "$models/$pair" "$data/$pair/dev.${pair%-*}" "$data/$pair/dev.${pair#*-}")
done
weights=$(cargo run --release --quiet --example fit_weights -- "$rounds" "${systems[@]}")
echo "$weights" > src/scoring/weights.tsv
