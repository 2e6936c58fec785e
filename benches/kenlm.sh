#!/usr/bin/env bash
# Times lexfill's look-ups in KenLM's binaries beside `query`, and its estimation beside `lmplz`.
# Usage: benches/kenlm.sh
# Needs LEXFILL_DATA, MOSES (a Moses folder), GNU time and jq.
set -euo pipefail

ours=$(cargo bench --no-run --quiet --features kernels --bench language_model --message-format json \
  --manifest-path "$(dirname "$0")/../Cargo.toml" | jq -r 'select(.target.name == "language_model").executable')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Prints the CPU and the wall seconds of the middle one of three runs, with the file `text` as standard input.
cost() {
  for _ in 1 2 3; do
    /usr/bin/time -o cost -f '%U %S %e' "$@" < text > /dev/null 2> log || { cat log >&2; exit 1; }
    awk '{ printf "%.2f / %.2f\n", $1 + $2, $3 }' cost
  done | sort -n | sed -n 2p
}

echo '| Job | lexfill, CPU s / wall s | KenLM, CPU s / wall s |'
echo '|---|---|---|'

for _ in $(seq 20); do gzip -dc "$LEXFILL_DATA/domains/news/de-en/mono.en.gz"; done > text
for layout in probing trie "-q 8 -b 8 -a 22 trie"; do
  read -ra flags <<< "$layout"
  "$MOSES/bin/build_binary" "${flags[@]}" "$LEXFILL_DATA/de-en/lm-big.arpa.gz" lm.bin 2> log
  echo "| Scoring $(wc -w < text) words, $layout | $(cost "$ours" lm.bin text)" \
    "| $(cost "$MOSES/bin/query" -v summary lm.bin) |"
done

for texts in 'office/de-en/mono.en.gz' '*/*/mono.*.gz'; do
  find "$LEXFILL_DATA/domains" -path "*/$texts" -exec gzip -dc {} + | awk '!seen[$0]++' > text
  echo "| Estimating from $(wc -w < text) words | $(cost "$ours" text)" \
    "| $(cost "$MOSES/bin/lmplz" -o 4 -S 200M -T .) |"
done
