# Summarises lines of the form PROGRAM IMPLEMENTATION FIGURE [ROUND]. A summary is MEDIAN MINIMUM MAXIMUM.
#
#   -v query=figure  -v program=P -v ours=I      the summary of the figures of I on P
#   -v query=ratios  -v peers='I...' -v ours=I   for each program, its name and the summary of its ratios
#   -v query=mean    -v peers='I...' -v ours=I   the summary of the geometric means of the rounds
#
# A ratio divides two figures of the same round: that of the peer with the lowest median, by that of `ours`.

function summarise(values, count,    i, j, value) {
  for (i = 2; i <= count; i++) {
    value = values[i]
    for (j = i; j > 1 && values[j - 1] > value; j--) values[j] = values[j - 1]
    values[j] = value
  }
  value = (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
  return sprintf("%.9g %.9g %.9g", value, values[1], values[count])
}

function summarise_figures(name, implementation,    round, values) {
  for (round = 1; round <= round_count[name, implementation]; round++)
    values[round] = figures[name, implementation, round]
  return summarise(values, round - 1)
}

# Returns "" if no peer ran the program.
function select_best_peer(name,    candidates, count, i, median, best, best_median) {
  count = split(peers, candidates, " ")
  best = ""
  for (i = 1; i <= count; i++) {
    if (!((name, candidates[i]) in round_count)) continue
    median = summarise_figures(name, candidates[i]) + 0
    if (best == "" || median < best_median) {
      best = candidates[i]
      best_median = median
    }
  }
  return best
}

{
  if (!($1 in is_listed)) names[++name_count] = $1
  is_listed[$1] = 1
  round = NF > 3 ? $4 + 0 : 1
  figures[$1, $2, round] = $3 + 0
  if (round > round_count[$1, $2]) round_count[$1, $2] = round
}

END {
  if (query == "figure") {
    if ((program, ours) in round_count) print summarise_figures(program, ours)
    exit
  }
  for (i = 1; i <= name_count; i++) {
    name = names[i]
    peer = select_best_peer(name)
    if (peer == "" || !((name, ours) in round_count)) continue
    for (round = 1; (name, ours, round) in figures && (name, peer, round) in figures; round++) {
      ratios[round] = figures[name, peer, round] / figures[name, ours, round]
      log_sum[round] += log(ratios[round])
      ratio_count[round]++
    }
    if (query == "ratios") print name, summarise(ratios, round - 1)
  }
  if (query == "mean" && (1 in ratio_count)) {
    for (round = 1; round in ratio_count; round++) means[round] = exp(log_sum[round] / ratio_count[round])
    print summarise(means, round - 1)
  }
}
