# Turns bin/compare's lines of round, library, case, time and result into a Markdown table.
# A time is the median of the rounds. A ratio is the median of each round's own: one of `ours` over
# the fastest of `peers`. It fails if a case's results differ.

# Of an even number, the upper one.
function median(values, count,    i, j, value) {
  for (i = 2; i <= count; i++) {
    value = values[i]
    for (j = i - 1; j > 0 && values[j] > value; j--) values[j + 1] = values[j]
    values[j + 1] = value
  }
  return values[int(count / 2) + 1]
}

function median_time(library, name,    round, values) {
  for (round = 1; round <= rounds; round++) values[round] = time[round, library, name]
  return median(values, rounds)
}

function median_ratio(library, name,    round, p, fastest, values) {
  for (round = 1; round <= rounds; round++) {
    for (p = 1; p <= peer_count; p++) {
      if (p == 1 || time[round, column[p], name] < fastest) fastest = time[round, column[p], name]
    }
    values[round] = time[round, library, name] / fastest
  }
  return median(values, rounds)
}

function print_row(name,    c, value) {
  printf "| %s |", name
  for (c = 1; c <= columns; c++) {
    if (!((1, column[c], name) in time)) {
      printf " |"
    } else {
      value = median_time(column[c], name)
      printf(value < 1 ? " %.3f |" : value < 100 ? " %.2f |" : " %.0f |", value)
    }
  }
  for (c = peer_count + 1; c <= columns; c++) {
    if (!((1, column[1], name) in time)) {
      printf " |"
    } else {
      value = median_ratio(column[c], name)
      printf " %.2f |", value
      logarithms += log(value)
      ratios++
      if (value > worst) worst = value
    }
  }
  print ""
}

BEGIN {
  peer_count = split(peers, column, " ")
  columns = split(peers " " ours, column, " ")
  title["mpich"] = "MPICH"
  title["mvapich"] = "MVAPICH"
  title["openmpi"] = "Open MPI"
}

{
  if (!($3 in result)) {
    cases[++case_count] = $3
    result[$3] = $5 ""
    first[$3] = $2
  } else if (result[$3] != $5 "") {
    printf "%s: the result is %s under %s, but %s under %s\n", $3, result[$3], first[$3], $5, $2 >"/dev/stderr"
    differ = 1
  }
  time[$1, $2, $3] = $4 + 0
  if ($1 > rounds) rounds = $1
}

END {
  header = "| " label " |"
  rule = "| --- |"
  for (c = 1; c <= columns; c++) header = header " " (c <= peer_count ? title[column[c]] : column[c]) " |"
  for (c = peer_count + 1; c <= columns; c++) header = header (columns == peer_count + 1 ? " Ratio |" : " " column[c] " ratio |")
  for (c = 1; c <= 2 * columns - peer_count; c++) rule = rule " ---: |"
  print header "\n" rule
  for (i = 1; i <= case_count; i++) print_row(cases[i])
  if (ratios > 0) printf "\nThe ratios' geometric mean is %.2f, and the worst is %.2f.\n", exp(logarithms / ratios), worst
  exit differ
}
