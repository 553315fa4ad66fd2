# Row streams. The error is the largest difference of the slopes from those that the exact solver
# finds on the whole matrix.

p <- 200
chunk_rows <- 10000
theta <- c(rnorm(60), double(p - 60))
new_chunk <- function(rows = chunk_rows, columns = p) {
  x <- matrix(rnorm(rows * columns), rows)
  list(x = x, y = drop(x %*% theta[seq_len(columns)]) + 5 * rnorm(rows))
}
stream_of <- function(chunks) {
  Reduce(function(stream, chunk) add_rows(stream, chunk$x, chunk$y), chunks, row_stream())
}

# Memory is measured first, while the process is small. Each pass reads the same ten chunks again.
chunks <- replicate(10, new_chunk(), simplify = FALSE)
for (passes in c(10, 100)) {
  measured <- measure_once(function() lasso_path(stream_of(rep(chunks, passes))))
  record(sprintf("Memory of %.0e x 200 through row_stream", measured$value$nobs), measured)
}

first <- stream_of(chunks[1])
compare("merge of two streams, 200 columns", function() merge(first, first))
compare("add_rows of one row, 200 columns", function() add_rows(first, theta, 1))
compare("ridge_path from a stream, 200 columns", function() ridge_path(first))

compare_stream <- function(job, chunks, target = NA) {
  x <- do.call(rbind, lapply(chunks, `[[`, "x"))
  y <- unlist(lapply(chunks, `[[`, "y"))
  exact <- lasso_path(x, y)
  compare(
    paste(job, "through row_stream, then the path"),
    ours = function() lasso_path(stream_of(chunks)),
    peers = list("glmnet on the whole matrix" = function() glmnet::glmnet(x, y)),
    target = target,
    accuracy = function(fit) max(abs(fit$beta - exact$beta[, seq_along(fit$lambda)]))
  )
}

if (available("glmnet")) {
  foldid <- rep(1:10, each = chunk_rows)
  x <- do.call(rbind, lapply(chunks, `[[`, "x"))
  y <- unlist(lapply(chunks, `[[`, "y"))
  compare(
    "cv_lasso on 10 streams, 1e5 x 200, building them included",
    ours = function() cv_lasso(lapply(1:10, function(k) stream_of(chunks[k]))),
    peers = list(cv.glmnet = function() glmnet::cv.glmnet(x, y, foldid = foldid))
  )
  compare_stream("50 x 20", list(new_chunk(50, 20)))
  compare_stream("1e6 x 200", c(chunks, replicate(90, new_chunk(), simplify = FALSE)), target = 3)
}
