#!/usr/bin/env bash
# Refits src/propose/domain/ranker.json on the five dev sets of the domain `office`.
# Usage: benches/fit-senses.sh DATA MODELS
# DATA is the research data, and MODELS a folder with a trained model for each system, named like de-en.
set -euo pipefail

root=$(dirname "$0")/..
files=()
for pair in de-en en-es ru-en en-de en-ru; do
  domain=$1/domains/office/$pair
  files+=("$1/$pair/moses-biglm.ini" "$2/$pair")
  for text in mono dev; do
    files+=("$domain/$text.${pair%-*}.gz" "$domain/$text.${pair#*-}.gz")
  done
done

ranker=$(cargo run --release --manifest-path "$root/Cargo.toml" --example fit_senses -- "${files[@]}")
printf '%s\n' "$ranker" > "$root/src/propose/domain/ranker.json"
