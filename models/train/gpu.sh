#!/usr/bin/env bash
# Trains on a GPU machine that has PyTorch and safetensors, no network, and a narrow way in and out.
#
#   gpu.sh pack WORK PARTS          here: the command line, the recipe and the work folder, in parts under 60 MB
#   gpu.sh run PARTS DIRECTION OUT [train.py's options]
#                                   there: train for 8 minutes, going on from the last run, and write
#                                   the bundles to OUT in parts under 16 MB
#   gpu.sh unpack OUT FOLDER        here: join those parts into a folder for --model
#
# To distil, run a copy of PARTS with more --bridge and --decoder layers, and then give its
# weights to the real run as --teacher. To train the encoder, give the first direction
# --encoder tune. Then train the other direction, and every head, on the new encoder.
set -euo pipefail
recipe=$(dirname "$(realpath "$0")")

case ${1:-} in
  pack)
    mkdir -p "$3" && rm -f "$3"/job.*
    tar -czf - --exclude 'optimiser-*' --exclude average.safetensors --exclude __pycache__ -C "$(realpath "$2")" . \
      -C "$recipe/../../dist/bin" ambimt -C "$recipe/.." train | split -b 59MB - "$3/job."
    cp "$0" "$3" && ls -l "$3"
    ;;
  run)
    work=$2/work direction=$3 out=$4
    if [[ ! -f $work/unpacked ]]; then
      mkdir -p "$work" && cat "$2"/job.* | tar -xzf - -C "$work" && touch "$work/unpacked"
    fi
    python3 "$work/train/train.py" "$work" "$direction" --ambimt "$work/ambimt" --minutes 8 --no-compile "${@:5}"
    bundles=("$direction.amb")
    if [[ " ${*:5} " == *" tune "* ]]; then
      "$work/ambimt" train export "$work" encoder
      bundles+=(encoder.amb)
    fi
    "$work/ambimt" train export "$work" "$direction" --weights weights.safetensors
    mkdir -p "$out" && tar -cf - -C "$work" "${bundles[@]}" | split -b 15MB - "$out/bundles."
    ;;
  unpack) mkdir -p "$3" && cat "$2"/bundles.* | tar -xvf - -C "$3" ;;
  *) sed -n '2,12s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
