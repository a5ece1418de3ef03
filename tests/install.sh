#!/usr/bin/env bash
# Installs each package outside the checkout, from dist/packages and from the git URL, and translates with it.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
expect() { grep 'I like cats'; }

tar -xzf "$root"/dist/packages/ambimt-*-linux-*.tar.gz
c++ -std=c++23 "$root/examples/cpp/translate.cpp" -o translate $(PKG_CONFIG_PATH=$(echo "$PWD"/ambimt-*/lib/pkgconfig) pkg-config --cflags --libs ambimt)
./translate 猫が好きです。 | expect

for source in "$root"/dist/packages/*.whl "git+file://$root"; do
  rm -rf venv && python3 -m venv venv && venv/bin/pip install -q "$source"
  venv/bin/python -c 'import ambimt; print(ambimt.Engine().translate("猫が好きです。").text)' | expect
done

for source in "$root"/dist/packages/*.tgz "git+file://$root"; do
  rm -rf node_modules package-lock.json && echo '{"type": "module"}' >package.json
  npm install --no-audit --no-fund --silent "$source"
  node -e 'import("ambimt").then(async ({Engine}) => console.log((await (await Engine.open()).translate("猫が好きです。")).text))' | expect
done
