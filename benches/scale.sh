#!/usr/bin/env bash
# Runs lexfill on inputs of ten or a hundred times the usual size, made from the real files.
# Usage: benches/scale.sh [vectors] [tables] [rows] [sentences]
# Needs LEXFILL_DATA, LEXFILL_VECTORS, GNU time, and about 10 GB in TMPDIR.
# shellcheck source=benches/common.sh
source "$(dirname "$0")/common.sh"
ini=$de/moses-biglm.ini

# The vectors, then further copies of them under new words.
more_vectors() {
  tail -n +2 "$LEXFILL_VECTORS/$1.vec"
  for ((copy = 1; copy < $2; copy++)); do
    tail -n +2 "$LEXFILL_VECTORS/$1.vec" | sed "s/^/x$copy/"
  done
}

# The table, then further copies of it under new sources; gzip members may follow each other.
longer_table() {
  cat "$de/phrase-table.gz"
  for ((copy = 1; copy < $1; copy++)); do
    gzip -dc "$de/phrase-table.gz" | sed "s/^/x$copy/" | gzip -1
  done
}

# So many rows, each a pair of words with a target of its own.
pairs() {
  awk -v rows="$1" 'NR > 1 && $1 ~ /^[a-z]+$/ { words[count++] = $1 }
    END { for (row = 0; row < rows; row++) print words[row % count] " " words[int(row / count)] "\tt" row }' "$LEXFILL_VECTORS/de.vec"
}

vectors() {
  for sizes in "1 200000" "10 200000" "10 2000000"; do
    read -r times targets <<< "$sizes"
    measure "train, $((200000 * times)) vectors a language, $targets targets" "$lexfill" train -o large \
      --source-vectors <(more_vectors de "$times") --target-vectors <(more_vectors en "$times") \
      --max-targets "$targets" --dictionary "$LEXFILL_DATA/bli/muse/de-en.train.tsv"
  done
  rm large
}

tables() {
  for times in 11 109; do
    longer_table $times > table.gz
    measure "oov, $((924 * times / 1000)) million lines" "$lexfill" oov --table table.gz "$de/wiki.de"
    measure "augment, $((924 * times / 1000)) million lines" "$lexfill" augment --model model --table table.gz --form merged --input "$de/wiki.de" -o out
  done
}

rows() {
  for rows in 100000 1000000; do
    pairs $rows > rows.tsv
    head -n $((rows / 10)) rows.tsv > terms.tsv
    measure "augment, $((rows / 10)) terms" "$lexfill" augment --terms terms.tsv --ini "$ini" --input "$de/news.de" -o out
    measure "augment, a lexicon of $rows rows" "$lexfill" augment --lexicon rows.tsv --ini "$ini" --input "$de/news.de" -o out
  done
}

sentences() {
  for times in 10 100; do
    for name in news.de news.en moses-output/news.moses-biglm.en; do
      for ((copy = 0; copy < times; copy++)); do cat "$de/$name"; done > "$(basename $name)"
    done
    sed 's/ the / a /' news.moses-biglm.en > other
    measure "augment, $times,000 sentences" "$lexfill" augment --model model --ini "$ini" --input news.de -o out
    measure "compare, $times,000 sentences" "$lexfill" compare --reference news.en news.moses-biglm.en other
  done
}

"$lexfill" train --ini "$ini" -o model 2> log
print_header
[ $# -gt 0 ] || set -- vectors tables rows sentences
for job in "$@"; do
  case $job in
    vectors) vectors ;;
    tables) tables ;;
    rows) rows ;;
    sentences) sentences ;;
    *) echo "no such job: $job" >&2 && exit 2 ;;
  esac
done
