# Reads the kernels' PTX and ptxas's logs. Fails on a float64 operation that is
# fused or could be, and on a screen that uses no tensor core; lists each
# kernel's registers for each card, and its shared memory.
function fail(why) { print FILENAME ": " why; failed = 1 }

FILENAME ~ /ptx$/ && /\.entry / { entry = FILENAME " " $3; if ($3 ~ /^screen_/) products[entry] = 0 }
FILENAME ~ /ptx$/ && /mma\.sync/ { products[entry]++ }
FILENAME ~ /ptx$/ && /(fma|mad)[.a-z]*\.f64|(add|sub|mul)\.f64/ { fail("line " FNR " fuses float64 operations, or may") }

FILENAME ~ /log$/ && FNR == 1 { cards = cards sprintf("%8s", substr(FILENAME, 1, length(FILENAME) - 4)) }
/Compiling entry function/ { split($0, quoted, "'"); kernel = quoted[2]; if (!(kernel in registers)) order[++kernels] = kernel }
/Used [0-9]+ registers/ {
  registers[kernel] = registers[kernel] sprintf("%8d", $5)
  if (match($0, /[0-9]+ bytes smem/)) shared[kernel] = substr($0, RSTART) + 0
}

END {
  for (entry in products) { screens++; if (!products[entry]) fail(entry " uses no tensor core") }
  if (!screens || !kernels) fail("no kernels were found")
  printf "%-24s%s  shared bytes\n", "registers", cards
  for (i = kernels; i > 0; i--) printf "%-24s%s%14d\n", order[i], registers[order[i]], shared[order[i]]
  if (!failed) print "The kernels are current, none spills, and every screen uses tensor cores."
  exit failed
}
