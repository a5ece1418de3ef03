#!/usr/bin/env bash
# Trains on a GPU machine that has PyTorch and safetensors, no network, and a narrow way in and out.
#
#   gpu.sh pack WORK PARTS          here: zstd, the command line, the recipe and the work folder, in parts under 60 MB
#   gpu.sh run PARTS DIRECTION [train.py's options]
#                                   there: train for 8 minutes, or --minutes, going on from the last run
#   gpu.sh collect PARTS DIRECTION OUT
#                                   there, even during a run: the last saved weights, in parts under 16 MB
#   gpu.sh unpack OUT WORK          here: put those weights into the work folder, ready to export
set -euo pipefail
recipe=$(dirname "$(realpath "$0")")

case ${1:-} in
  pack)
    mkdir -p "$3" && rm -f "$3"/job.*
    tar -cf - --exclude 'optimiser-*' --exclude average.safetensors --exclude __pycache__ -C "$(realpath "$2")" . \
      -C "$recipe/../../dist/bin" ambimt -C "$recipe/.." train | zstd -q -9 --long -T0 | split -b 59MB - "$3/job."
    cp "$0" "$(command -v zstd)" "$3" && ls -l "$3"
    ;;
  run)
    work=$2/work
    if [[ ! -f $work/unpacked ]]; then
      mkdir -p "$work" && cat "$2"/job.* | "$2/zstd" -d | tar -xf - -C "$work" && touch "$work/unpacked"
    fi
    exec python3 "$work/train/train.py" "$work" "$3" --ambimt "$work/ambimt" --minutes 8 "${@:4}"
    ;;
  collect)
    half=$2/half
    mkdir -p "$half/$3" "$4" && cp "$2/work/$3/weights.json" "$half/$3"
    python3 -c 'import sys, safetensors.numpy as s
s.save_file({n: w.astype("float16") for n, w in s.load_file(sys.argv[1]).items()}, sys.argv[2])' \
      {"$2/work","$half"}"/$3/weights.safetensors"
    tar -cf - -C "$half" "$3" | split -b 15MB - "$4/weights."
    ;;
  unpack) cat "$2"/weights.* | tar -xvf - -C "$3" ;;
  *) sed -n '2,9s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
