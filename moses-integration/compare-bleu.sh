#!/usr/bin/env bash
# Decodes a test set with Moses before and after augmenting, and compares the two.
set -euo pipefail

if [ $# -lt 6 ]; then
  echo "usage: $0 MOSES INI MODEL SOURCE REFERENCE OUTDIR [MOSES_FLAG...]" >&2
  echo "Run it where Moses can run INI. SOURCE and REFERENCE are tokenised plain text." >&2
  exit 2
fi
moses=$1 ini=$2 model=$3 source=$4 reference=$5 out=$6
shift 6

lexfill augment --model "$model" --ini "$ini" --input "$source" --form second-table -o "$out"
"$moses" -f "$ini" -v 0 "$@" < "$source" > "$out/before.txt"
"$moses" -f "$out/moses.ini" -v 0 "$@" < "$source" > "$out/after.txt"
lexfill compare --reference "$reference" "$out/before.txt" "$out/after.txt" --tokenize none \
  --source "$source" --lexicon "$out/lexicon.tsv" --html "$out/report.html"
