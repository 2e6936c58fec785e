#!/usr/bin/env bash
# Usage: benches/pin.sh LEXFILL FOLDER
# Writes every command's output on the demo into FOLDER. Two builds that `diff -r` finds equal
# behave alike. Compare on one machine, since the last digits of floats vary by processor.
# If LEXFILL_DATA names the research data, a real system is recorded too, in each direction.
set -euo pipefail
lexfill=$(realpath "$1")
demo=$(realpath "$(dirname "$0")/../testdata/demo")
data=${LEXFILL_DATA:+$(realpath "$LEXFILL_DATA")}
mkdir -p "$2"
cd "$2"
ini=(--ini "$demo/moses.ini")
vectors=(--source-vectors "$demo/de.vec.gz" --target-vectors "$demo/en.vec.gz" --dictionary "$demo/dictionary.tsv")

"$lexfill" train "${ini[@]}" -o table.model
"$lexfill" train "${vectors[@]}" --method bpr -o vectors.model
"$lexfill" train "${ini[@]}" "${vectors[@]}" --dev-source "$demo/test.de" --dev-reference "$demo/test.en" -o both.model
cp "$demo/../format-1/model.gz" stored.model
cp "$demo/../format-2/model.gz" released.model
tr ' ' '\n' < "$demo/test.de" | sort -u > words

for model in table vectors both stored released; do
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
"$lexfill" compare --reference "$demo/test.en" "$demo/test.de" after --source "$demo/test.de" --lexicon both/lexicon.tsv --html page.html > compared
for flags in "" "-f text" "-f latex" "--sentence-level -m bleu" "--confidence -tok intl"; do
  read -ra words <<< "$flags"
  "$lexfill" score "$demo/test.en" -i after -m bleu chrf ter "${words[@]}" >> scored
done
"$lexfill" score "$demo/test.en" -i "$demo/test.de" after -m bleu chrf --paired-bs -f text >> scored
"$lexfill" run "$demo/../../configs/demo.toml" -o experiment > experiment.out
cp experiment/report.html report.html
rm -r experiment

printf 'Markt\tbazaar\nMarkt\tmarket\tforbidden\nTee mit Honig\thoney tea\nKind\tkid\n' > terms.tsv
printf 'Kirche\nGosling\n' > keep
own=("${ini[@]}" --model both.model --terms terms.tsv --keep keep)
for form in merged second-table markup; do
  "$lexfill" augment "${own[@]}" --input "$demo/test.de" --form $form -o terms-$form
done
"$lexfill" augment "${own[@]}" --stream < "$demo/test.de" > streamed
"$lexfill" augment "${own[@]}" --input "$demo/test.de" --review review.tsv -o reviewed
awk -F'\t' -v OFS='\t' '$1 == "Koch" { $4 = "baker" } $1 == "Markt" { $9 = "fair" } 1' review.tsv > corrected.tsv
"$lexfill" augment "${own[@]}" --input "$demo/test.de" --lexicon corrected.tsv --review review-2.tsv -o corrected

for pair in ${data:+ru-en en-ru}; do
  real=(--ini "$data/$pair/moses-biglm.ini")
  head -n 200 "$data/$pair/news.${pair%-*}" > "$pair.text"
  "$lexfill" train "${real[@]}" -o "$pair.model"
  real+=(--model "$pair.model" --terms "$data/domains/office/terms.tsv")
  "$lexfill" augment "${real[@]}" --input "$pair.text" --filter --review "$pair.review.tsv" -o "$pair"
  "$lexfill" augment "${real[@]}" --stream < "$pair.text" > "$pair.streamed"
done

rm ./*.model ./*/.lexfill-*
gzip -d ./*/*.gz
sed -i "s|$PWD||g" ./*/moses.ini
