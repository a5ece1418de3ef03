#!/usr/bin/env bash
# Writes pairs whose Japanese is our own translation of the tidy sentences of a CoNLL-U treebank.
#
#   back-translate.sh TREEBANK.conllu [options of ambimt translate] >ewt-back-translated.tsv
set -euo pipefail
ambimt=${AMBIMT:-$(dirname "$(realpath "$0")")/../../dist/bin/ambimt}
sentences=$(sed -n 's/^# text = //p' "$1" | awk 'NF >= 4 && NF <= 35' | grep -E '^[A-Z].*[a-z)][.?!]$' |
  grep -vE 'http|@|\.\.|--|[<>*_]| i |[A-Z]{5}' | LC_ALL=C sort -u)

turn=0
for style in polite plain; do
  english=$(awk -v turn=$turn 'NR % 2 == turn' <<<"$sentences")
  "$ambimt" translate --to ja --style "$style" "${@:2}" <<<"$english" | paste - <(printf '%s\n' "$english")
  turn=1
done
