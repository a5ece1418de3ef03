#!/usr/bin/env bash
# ./build.sh [build]    the library, its headers and the command line, in dist/
#            run ARGS   the command line, built first
#            test       every test that needs neither PyTorch nor outside data
#            lint       the linters and type checkers
#            bench      speed beside CTranslate2 and ONNX Runtime
#            features PAIRS.tsv   speed of every feature, through every interface
#            package    a wheel, an npm tarball and a C archive, in dist/packages/
# Building needs Go and a C compiler. DIST, GOARCH and CC cross-build.
set -euo pipefail
caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
dist=${DIST:-dist}
version=$(sed -n 's/^const Version = "\(.*\)"/\1/p' engine/engine.go)
export CGO_ENABLED=1 GOFLAGS="-trimpath -buildvcs=false"

tables() {
  local stamp
  stamp=$(cat internal/morph/tables.go internal/morph/flatten/main.go | cksum)
  if [[ ! -f internal/morph/unidic_embed.go || ! -f build/unidic.stamp || $(<build/unidic.stamp) != "$stamp" ]]; then
    echo "converting UniDic" >&2
    rm -f internal/morph/unidic_embed.go
    env -u GOARCH -u CC go generate ./internal/morph
    mkdir -p build && echo "$stamp" >build/unidic.stamp
  fi
}

command_line() {
  tables
  go build -ldflags '-s -w' -o "$dist/bin/ambimt" ./cmd/ambimt
}

library() {
  tables
  # Go's cache does not see headers outside a package's folder, so the header's hash is written into one.
  printf '/* Written by build.sh: %s */\n' "$(cksum <include/ambimt.h)" >libambimt/header_hash.h
  go build -buildmode=c-shared -o "$dist/lib/libambimt.so" \
    -ldflags "-s -w -extldflags '-Wl,--version-script=$PWD/libambimt/exports.map,-soname,libambimt.so'" ./libambimt
  rm -f "$dist/lib/libambimt.h"
}

build() {
  command_line
  library
  mkdir -p "$dist"/{include,lib/pkgconfig,lib/cmake/ambimt}
  cp include/ambimt.h include/ambimt.hpp "$dist/include"
  sed "s/@VERSION@/$version/" packaging/ambimt.pc >"$dist/lib/pkgconfig/ambimt.pc"
  for file in packaging/*.cmake; do
    sed "s/@VERSION@/$version/" "$file" >"$dist/lib/cmake/ambimt/${file##*/}"
  done
}

# python_with NAME FILE makes build/NAME a virtual environment with FILE's requirements, first on the PATH.
python_with() {
  if ! cmp -s "$2" "build/$1/requirements.txt"; then
    python3 -m venv "build/$1" && "build/$1/bin/pip" install -q -r "$2" && cp "$2" "build/$1/requirements.txt"
  fi
  PATH=$PWD/build/$1/bin:$PATH
}

node_modules() {
  if ! cmp -s package.json build/package.json || [[ ! -d node_modules ]]; then
    npm ci --ignore-scripts --no-audit --no-fund --silent && cp package.json build/package.json
  fi
}

run_tests() {
  build
  go test ./...
  python_with tools tests/requirements.txt
  node_modules
  cmake -S tests/native -B build/native -DCMAKE_PREFIX_PATH="$PWD/dist" --log-level=WARNING >/dev/null
  cmake --build build/native
  ctest --test-dir build/native --output-on-failure
  node --test bindings/node/test/
  python -m pytest -q
}

lint() {
  tables
  python_with tools tests/requirements.txt
  node_modules
  golangci-lint run
  ruff check
  ruff format --check
  mypy bindings/python/ambimt models/train packaging bench examples/python
  npx eslint .
  npx tsc
}

package() {
  build
  python_with tools tests/requirements.txt
  rm -rf dist/packages && mkdir dist/packages
  pip wheel -q --no-deps -w dist/packages .
  npm pack --ignore-scripts --silent --pack-destination dist/packages >/dev/null
  local name=ambimt-$version-linux-$(uname -m)
  tar -czf "dist/packages/$name.tar.gz" --transform "s|^|$name/|" LICENSE NOTICE licenses -C dist bin include lib
  ls dist/packages
}

case ${1:-build} in
  build | library | tables | lint | package) "${1:-build}" ;;
  run) command_line && cd "$caller" && exec "$OLDPWD/$dist/bin/ambimt" "${@:2}" ;;
  test) run_tests ;;
  bench) build && node_modules && python_with bench bench/requirements.txt && exec python bench/compare.py "${@:2}" ;;
  features) build && node_modules && python_with bench bench/requirements.txt && cd "$caller" && exec python "$OLDPWD/bench/features.py" "${@:2}" ;;
  *) sed -n '2,9s/^# //p' build.sh >&2 && exit 2 ;;
esac
