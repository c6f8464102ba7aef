# Sourced by the other scripts. `require GROUP...` makes sure of those groups of packages.txt.

has() { command -v "$1"; }
has_header() { echo "#include <$1>" | "${2:-cc}" -E -x c -; }
has_clang_sanitizers() {
  echo 'int main(void) { return 0; }' | clang -fsanitize=address -x c - -o /dev/null
}

require() {
  local group package probe missing=() as_root=()
  while read -r group package probe; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    eval "$probe" </dev/null &>/dev/null || missing+=("$package")
  done <"$(dirname "${BASH_SOURCE[0]}")/packages.txt"
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  if ! has apt-get >/dev/null || ! has "${as_root[0]:-apt-get}" >/dev/null; then
    echo "Missing, under their Debian names: ${missing[*]}. Install them and run this again." >&2
    exit 1
  fi
  echo "Installing what is missing, with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y \
      --no-install-recommends "${missing[@]}" >/dev/null && return
  echo "Could not install: ${missing[*]}. Install them and run this again." >&2
  exit 1
}
