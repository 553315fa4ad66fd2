# The default path on a file-backed 1000 x 250000 matrix, a file of 2 GB in the temporary folder.

stopifnot(available("bigmemory", "biglasso"))

n <- 1000
blocks <- split(1:250000, rep(1:100, each = 2500))
x <- bigmemory::filebacked.big.matrix(
  n, 250000,
  backingfile = "x.bin", descriptorfile = "x.desc", backingpath = tempdir()
)
for (block in blocks) x[, block] <- rnorm(n * length(block))
y <- drop(x[, 1:300] %*% rnorm(300)) + rnorm(n)

# The optimality conditions over all columns, at every tenth lambda.
kkt_error <- function(lambda, a0, beta) {
  at <- seq(10, length(lambda), by = 10)
  beta <- as.matrix(beta[, at])
  used <- which(rowSums(beta != 0) > 0)
  residuals <- y - sweep(x[, used] %*% beta[used, ], 2, a0[at], "+")
  max(vapply(blocks, function(block) {
    part <- x[, block]
    spread <- sqrt(colMeans(part^2) - colMeans(part)^2)
    pull <- crossprod(part, residuals) / outer(n * spread, lambda[at])
    max(ifelse(beta[block, ] == 0, abs(pull) - 1, abs(pull - sign(beta[block, ]))))
  }, 0))
}

# Resident memory would count the pages of the file, so this watches a forked call's own.
peak_heap <- function(call) {
  invisible(gc())
  peak <- before <- memory_status("RssAnon")
  job <- parallel::mcparallel(is.null(call()))
  while (is.null(parallel::mccollect(job, wait = FALSE, timeout = 0.002))) {
    peak <- max(peak, memory_status("RssAnon", job$pid))
  }
  peak - before
}

ours <- function() lasso_path(x, y)
lambda <- ours()$lambda
theirs <- function() biglasso::biglasso(x, y, lambda = lambda)
compare(
  "File-backed 1000 x 250000 (memory includes the file)", ours, list(biglasso = theirs),
  target = 2,
  accuracy = list(
    function(fit) kkt_error(fit$lambda, fit$a0, fit$beta),
    function(fit) kkt_error(fit$lambda, fit$beta[1, ], fit$beta[-1, ])
  )
)

if (file.exists("/proc/self/status")) {
  heap <- peak_heap(ours)
  limit <- file.size(file.path(tempdir(), "x.bin")) / 2^20 / 10
  record(
    sprintf("Its heap, to stay under %.0f MB%s", limit, if (heap < limit) "" else " (missed)"),
    list(seconds = NA, memory = heap)
  )
}
