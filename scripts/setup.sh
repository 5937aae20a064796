# Sourced by the other scripts: enters the project's root and defines how to get what they need.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tosim
python=$cache/venv/bin/python

# install_packages SECTION...: installs what is missing from those sections of packages.txt.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian: install the packages of scripts/packages.txt yourself." >&2
    return
  fi
  for package in $(awk -v wanted=" $* " '/^\[/ { on = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
                                         on && !/^#/ { print $1 }' scripts/packages.txt); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "That needs root or sudo." >&2; exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes $python, with the packages of requirements.txt. All checkouts share it.
install_python_packages() {
  mkdir -p "$cache"
  (
    flock 9
    cmp -s scripts/requirements.txt "$cache/venv/requirements.txt" && exit
    "$(command -v /usr/bin/python3 || command -v python3)" -m venv "$cache/venv"
    "$python" -m pip install --quiet --no-compile -r scripts/requirements.txt
    cp scripts/requirements.txt "$cache/venv"
  ) 9>"$cache/venv.lock"
}

# Sets ./build up for everything: the program, the tests, the benchmarks and the Python module.
configure_for_development() {
  install_packages build test
  install_python_packages
  cmake -S . -B build -G Ninja --no-warn-unused-cli \
    -DTOSIM_TESTS=ON -DTOSIM_PYTHON=ON -DPython_EXECUTABLE="$python" >/dev/null
}
