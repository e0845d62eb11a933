# shellcheck shell=bash
# The benchmark Programs of bin/compare: whole applications, each a new job with no warm-up.

PROGRAMS=(halo krylov transpose particles farm)

# steps_for TRANSPORT PROGRAM: as many as take the fastest C library about DURATION seconds.
steps_for() {
  local steps=100 library fastest
  while :; do
    fastest=$(for library in "${PEERS[@]}"; do launch "$library" "$1" "$2" "$steps"; done | sort -g | awk 'NR == 1 { print $1 }')
    if awk "BEGIN { exit !($fastest > 0.02) }"; then
      awk "BEGIN { printf \"%d\", 1 + $steps * $DURATION / $fastest }"
      return
    fi
    steps=$(awk "BEGIN { printf \"%d\", $steps * ($fastest < 0.0005 ? 100 : 0.05 / $fastest) }")
  done
}

# time_round TRANSPORT PROGRAM STEPS: prints each library's seconds, and Rankwire's over the fastest.
time_round() {
  local library
  for library in "${PEERS[@]}" rankwire; do launch "$library" "$@"; done | awk -F '\t' '
    NR > 1 && $2 != result { exit 1 }
    { result = $2; seconds[NR] = $1; printf "%s ", $1 }
    END {
      fastest = seconds[1]
      for (i = 2; i < NR; i++) if (seconds[i] < fastest) fastest = seconds[i]
      print seconds[NR] / fastest
    }' || die "$2 failed, or its result differs between the libraries"
}

# median_of COLUMN LINES: the upper one, if their number is even.
median_of() { cut -d ' ' -f "$1" <<<"$2" | sort -g | sed -n "$((ROUNDS / 2 + 1))p"; }

# compare_programs TRANSPORT
compare_programs() (
  export LC_ALL=C
  shopt -s inherit_errexit
  local program steps round times column ratios=()
  printf '\nPrograms over %s, in seconds:\n\n' "$1"
  echo "| Program | MPICH | MVAPICH | Open MPI | Rankwire | Ratio |"
  echo "| --- | ---: | ---: | ---: | ---: | ---: |"
  for program in "${PROGRAMS[@]}"; do
    steps=$(steps_for "$1" "$program")
    times=$(for ((round = 0; round < ROUNDS; round++)); do time_round "$1" "$program" "$steps"; done)
    printf '| %s |' "$program"
    for column in 1 2 3 4 5; do printf ' %.2f |' "$(median_of $column "$times")"; done
    echo
    ratios+=("$(median_of 5 "$times")")
  done
  printf '%s\n' "${ratios[@]}" | awk '{ sum += log($1) } END { printf "\nGeometric mean: %.2f\n", exp(sum / NR) }'
)
