#!/usr/bin/env bash
# Usage: benches/pin.sh LEXFILL FOLDER
# Writes every command's output on the demo into FOLDER. Two builds that `diff -r` finds equal
# behave alike. Compare on one machine, since the last digits of floats vary by processor.
set -euo pipefail
lexfill=$(realpath "$1")
demo=$(realpath "$(dirname "$0")/../testdata/demo")
mkdir -p "$2"
cd "$2"
ini=(--ini "$demo/moses.ini")
vectors=(--source-vectors "$demo/de.vec.gz" --target-vectors "$demo/en.vec.gz" --dictionary "$demo/dictionary.tsv")

"$lexfill" train "${ini[@]}" -o table.model
"$lexfill" train "${vectors[@]}" --method bpr -o vectors.model
"$lexfill" train "${ini[@]}" "${vectors[@]}" --dev-source "$demo/test.de" --dev-reference "$demo/test.en" -o both.model
cp "$demo/../format-1/model.gz" stored.model
tr ' ' '\n' < "$demo/test.de" | sort -u > words

for model in table vectors both stored; do
  "$lexfill" oov "${ini[@]}" --model $model.model "$demo/test.de" > $model.oov
  "$lexfill" translate --model $model.model --explain words > $model.translated
  "$lexfill" augment "${ini[@]}" --model $model.model --input "$demo/test.de" -o $model
done
for flags in "--form markup" "--form second-table" "--raw -k 3 --select content" "--filter --no-copy --without compound"; do
  read -ra words <<< "$flags"
  "$lexfill" augment "${ini[@]}" --model both.model --input "$demo/test.de" -o "both${flags// /}" "${words[@]}"
done
"$lexfill" augment "${ini[@]}" --lexicon both/lexicon.tsv --input "$demo/test.de" -o again
"$lexfill" translate --model both.model --raw words > both.raw
"$lexfill" evaluate --model both.model "$demo/dictionary.tsv" > both.evaluated
"$lexfill" decode -f both/moses.ini -n-best-list best 3 < "$demo/test.de" > after
"$lexfill" compare --reference "$demo/test.en" "$demo/test.de" after --source "$demo/test.de" --lexicon both/lexicon.tsv --json > scores

rm ./*.model ./*/.lexfill-*
gzip -d ./*/*.gz
sed -i "s|$PWD||g" ./*/moses.ini
