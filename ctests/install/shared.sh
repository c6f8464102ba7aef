# What the tests of this folder share. Their arguments are the source tree and the build tree.
set -euo pipefail
source=$1 build=$2 user=$1/ctests/install/user
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH CPATH LIBRARY_PATH

fail() { echo "$*" >&2; exit 1; }
skip() { echo "$*"; exit 77; }
quietly() { "$@" &>"$scratch/log" || fail "$* failed: $(cat "$scratch/log")"; }

# Runs a build of user/count.*, natively and then under the papi_sim of a prefix, if it has one.
check_counts() {
  local program=$1 prefix=$2 output
  if output=$("$program" perf::TASK-CLOCK); then
    ((output > 0)) || fail "$program counted $output ns"
  else
    [[ $? == 2 && $output == *perf_event* ]] || fail "$program neither counted nor said why not"
  fi
  if [[ -d $build/libexec ]]; then
    output=$("$prefix/bin/papi_sim" "$program" PAPI_DP_OPS)
    [[ $output == 1000 ]] || fail "under papi_sim, $program counted $output flops, not 1000"
  fi
}
