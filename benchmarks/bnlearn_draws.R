# bnlearn's samples a second, for draws.py. Arguments: a BIF file, then each finding's node and state.
library(bnlearn)

arguments <- commandArgs(trailingOnly = TRUE)
network <- read.bif(arguments[1])
pairs <- matrix(arguments[-1], nrow = 2)
findings <- as.list(setNames(pairs[2, ], pairs[1, ]))
every <- names(network)

rate <- function(way) {
  gc()
  start <- Sys.time()
  drawn <- 0
  repeat {
    way$work(way$size)
    drawn <- drawn + way$size
    seconds <- as.numeric(Sys.time() - start, units = "secs")
    if (seconds > 0.5) return(drawn / seconds)
  }
}

# Which function, and how many samples a call.
fastest_way <- function(...) {
  ways <- list()
  for (work in list(...)) for (size in c(1e4, 1e5, 1e6)) ways <- c(ways, list(list(work = work, size = size)))
  ways[[which.max(sapply(ways, rate))]]
}

# What bnlearn's `cluster` argument does, less the cost of sending the network there and the samples back.
rate_on_every_core <- function(way) {
  cores <- parallel::detectCores()
  sum(unlist(parallel::mclapply(rep(list(way), cores), rate, mc.cores = cores)))
}

forward <- fastest_way(function(n) rbn(network, n))

# Without query.nodes, cpquery would leave out the nodes that its one event does not need.
asked <- setdiff(every, names(findings))[1]
event <- call("==", as.name(asked), dimnames(network[[asked]]$prob)[[1]][1])
weighting <- fastest_way(
  function(n) cpdist(network, nodes = every, evidence = findings, method = "lw", n = n),
  function(n) do.call(cpquery, list(network, event, findings, method = "lw", n = n, query.nodes = every))
)

cat(apply(replicate(3, c(rate(forward), rate(weighting), rate_on_every_core(weighting))), 1, max))
