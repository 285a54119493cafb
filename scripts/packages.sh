# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and their installation. Sourced by ./dev.

build_packages=(g++ ccache cmake ninja-build pkg-config libcli11-dev libfmt-dev nlohmann-json3-dev libutfcpp-dev
  libarchive-dev libbz2-dev liblz4-dev liblzma-dev nettle-dev
  libcsv-dev libelf-dev libiberty-dev libmsgpack-cxx-dev libsqlite3-dev libtomlplusplus-dev libyaml-dev libzstd-dev zlib1g-dev)
test_packages=(catch2 python3-dev bzip2 xz-utils zip zstd)
page_packages=(clang-22 lld-22 libc++-22-dev-wasm32 libclang-rt-22-dev-wasm32 wasi-libc)
llvm_packages=(llvm-22-dev llvm-22 clang-22 librocprim-dev libamdhip64-dev libxml2-dev)
conform_packages=(clang-tools-22 lld-22 llvm-19 librocrand1)
package_packages=(clang-22 libc++-22-dev librocrand1 dpkg-dev file git jq)
bench_packages=(libbenchmark-dev time)
# 1.3 GB, so only the benchmarks install it.
large_packages=(librocsparse0)
lint_packages=(clang-format-22 clang-tidy-22 libclang-rt-22-dev shellcheck)
python_test_packages=(nanobind pytest pandas sarif-pydantic)
python_linters=(ruff~=0.14.0 mypy~=1.18)

# in_turn COMMAND...: jobs that run side by side take turns to install, because apt, pip and npm do not wait for a lock.
in_turn() {
  {
    flock 9
    "$@" 9<&-
  } 9<"${BASH_SOURCE[0]}" >&2 </dev/null
}

# Installs those of the named packages that are missing. Without apt, it lists them and goes on.
need() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  in_turn "${as_root[@]}" apt-get update -qq
  in_turn "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the named PyPI packages into the virtual environment $venv, unless it has them.
need_python() {
  local stamp
  stamp=${venv:?}/.has-$(cksum <<<"$*" | cut -d' ' -f1)
  [[ -f $stamp ]] && return
  [[ -x $venv/bin/pip ]] || { need python3-venv && in_turn python3 -m venv "$venv"; }
  in_turn "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
  touch "$stamp"
}

# Installs what package-lock.json names into bindings/web/node_modules, unless that is up to date.
need_node() {
  command -v npm >/dev/null || need nodejs npm
  (cd "${root:?}/bindings/web" &&
    in_turn bash -c '[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent --no-audit --no-fund')
}

# need_conda FOLDER PACKAGE: installs a program that Debian lacks from conda-forge into build/FOLDER, unless it is there.
need_conda() {
  [[ -d ${root:?}/build/$1/bin ]] || micromamba create --yes --quiet --prefix "$root/build/$1" -c conda-forge "$2" >&2 </dev/null
}
