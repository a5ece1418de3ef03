#!/usr/bin/env bash
# Fine-tunes the English-Japanese model on each kind of segment corpus, and scores it on whole
# sentences and on segments.
#
#   segments.sh WORK PAIRS.tsv TEST.tsv [train.py's options]
set -euo pipefail
recipe=$(dirname "$(realpath "$0")")
ambimt=${AMBIMT:-$recipe/../../dist/bin/ambimt} work=$1 pairs=$2 test=$3

echo "== base" && "$ambimt" eval stream "$test" --policy segments
for row in "nothing segments" "nouns segments" "nouns context" "verbs context"; do
  read -r repeat policy <<<"$row"
  folder=$work/$repeat-$policy corpus=$work/$repeat.tsv
  mkdir -p "$folder"
  [[ -f $corpus ]] || "$ambimt" train segment-corpus "$pairs" --repeat "$repeat" --context >"$corpus"
  if [[ $policy == context ]]; then cp "$corpus" "$folder/pairs.tsv"; else sed 's/\t.* _BREAK_ /\t/' "$corpus" >"$folder/pairs.tsv"; fi
  "$ambimt" train prepare "$folder" "$folder/pairs.tsv"
  python3 "$recipe/train.py" "$folder" en-ja --ambimt "$ambimt" --minutes 1 --decay 0.5 --rate 0.5 "${@:4}"
  "$ambimt" train export "$folder" en-ja --weights weights.safetensors
  echo "== $row" && "$ambimt" eval stream "$test" --policy "$policy" --model "$folder"
done
