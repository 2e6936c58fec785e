#!/usr/bin/env bash
# Times lexfill on a binarised system of production size, which it makes by repeating the real de-en system.
# Usage: benches/production.sh
# Needs LEXFILL_DATA, LEXFILL_VECTORS, MOSES (a Moses folder), GNU time, and about 25 GB in TMPDIR.
# shellcheck source=benches/common.sh
source "$(dirname "$0")/common.sh"

# The table, then further copies of it under new sources.
longer_table() {
  cat table
  for ((copy = 1; copy < $1; copy++)); do sed "s/^/x$copy/" table; done
}

# The language model with so many copies of each n-gram. The further copies have new, improbable words.
larger_arpa() {
  gzip -dc "$de/lm-big.arpa.gz" | awk -F '\t' -v copies="$1" '
    /^ngram / { split($0, parts, "="); print parts[1] "=" parts[2] * copies; next }
    /^\\/ { is_unigram = $0 == "\\1-grams:" }
    { print }
    NF > 1 {
      for (copy = 1; copy < copies; copy++) {
        words = $2
        gsub(/ /, "~" copy " ", words)
        print (is_unigram ? $1 - 4 : $1) "\t" words "~" copy (NF > 2 ? "\t" $3 : "")
      }
    }'
}

gzip -dc "$de/phrase-table.gz" | sort > table
gzip -dc "$de/reordering-table.gz" | sort > reordering
larger_arpa 40 | "$MOSES/bin/build_binary" /dev/stdin lm.bin 2> log
# No sentence can use the further copies, so Moses gets the compact table of the real entries alone.
"$MOSES/bin/processPhraseTableMin" -in table -out table -nscores 4 2> log
"$MOSES/bin/processLexicalTableMin" -in reordering -out reordering 2> log
sed "s|PhraseDictionaryMemory|PhraseDictionaryCompact|; s|path=phrase-table.gz|path=$PWD/table.minphr|
  s|path=reordering-table.gz|path=$PWD/reordering|; s|path=lm-big.arpa.gz|path=$PWD/lm.bin|" \
  "$de/moses-biglm.ini" > moses.ini

echo "The language model has $(du -m lm.bin | cut -f 1) MiB."
print_header
measure "Moses, 1,000 sentences" "$MOSES/bin/moses" -f moses.ini -i "$de/news.de" \
  -v 0 -search-algorithm 1 -cube-pruning-pop-limit 100 -s 100
for times in 1 109; do
  longer_table $times > long-table
  lines=$(wc -l < long-table)
  measure "train, $lines lines" "$lexfill" train --ini moses.ini --table long-table -o model \
    --source-vectors "$LEXFILL_VECTORS/de.vec" --target-vectors "$LEXFILL_VECTORS/en.vec"
  measure "augment, 1,000 sentences" "$lexfill" augment --ini moses.ini --model model --input "$de/news.de" -o out
done
