# One conformance test for every way of storing X and every kernel variant, against plain R.

plain_design <- function(x, weights, standardize, intercept) {
  w <- if (is.null(weights)) rep(1, nrow(x)) else weights
  x <- x[w > 0, , drop = FALSE]
  w <- w[w > 0] / sum(w)
  centred <- sweep(x, 2, x[which.max(w), ])
  centred <- sweep(centred, 2, colSums(w * centred))
  spread <- sqrt(colSums(w * centred^2))
  factor <- if (standardize) 1 / spread else rep(1, ncol(x))
  factor[spread == 0 & (standardize || intercept)] <- 0
  # A standardised constant column acts as the intercept.
  intercept <- intercept || (standardize && any(spread == 0 & x[1, ] != 0))
  list(a = sqrt(w) * sweep(if (intercept) centred else x, 2, factor, `*`), root_weight = sqrt(w))
}

# The largest error of any operation, relative to the norms of its operands.
design_error <- function(stored, x, weights, standardize, intercept, width, threads = 1) {
  plain <- plain_design(x, weights, standardize, intercept)
  columns <- sample(ncol(x), max(1, ncol(x) - 2))
  a <- plain$a[, columns, drop = FALSE]
  norm <- sqrt(colSums(a^2))
  r <- matrix(rnorm(nrow(a) * width, mean = 1), ncol = width)
  b <- matrix(rnorm(ncol(a) * width), ncol = width) / ifelse(norm == 0, 1, norm)
  got <- probe_design_cpp(stored, weights, standardize, intercept, columns, r, b, threads)
  # A column that is left out must give exact zeros.
  scale <- pmax(norm, 1e-300)
  max(
    abs(t(got$dense - a)) / scale,
    abs(t(got$sparse - outer(plain$root_weight, got$offset) - a)) / scale,
    abs(got$norm[columns] - norm) / scale,
    abs(got$cross - crossprod(a, r)) / scale / sqrt(nrow(a)),
    abs(got$product - a %*% b) / sqrt(ncol(a))
  )
}

expect_conforms <- function(stored, x, label, weights = runif(nrow(x)) * (seq_len(nrow(x)) != 2)) {
  for_each_kernel(function(variant) {
    errors <- Map(
      design_error, list(stored), list(x), rep(list(NULL, weights), each = 4),
      standardize = c(TRUE, FALSE), intercept = c(TRUE, TRUE, FALSE, FALSE),
      width = sample(c(1, 2, 3, 6, 7, 8, 9, 26))
    )
    testthat::expect_lt(max(unlist(errors)), 1e-13, label = paste(label, "on", variant))
  })
}

# Sparse columns, then an empty one, a constant one and one whose mean dwarfs its spread.
awkward_matrix <- function(n, p) {
  cbind(matrix(rnorm(n * p) * (runif(n * p) < 0.3), n), 0, 0.1, 1e9 + rnorm(n), rnorm(n))
}

layouts <- function(x) {
  top <- seq_len(nrow(x)) <= nrow(x) / 2
  left <- seq_len(ncol(x)) <= 3
  part <- function(rows, columns) x[rows, columns, drop = FALSE]
  padded <- function(store) {
    list(part = store(rbind(NA, 5, x, Inf)), from = 3, to = nrow(x) + 2)
  }
  mixed <- function(x) {
    list(columns = list(as_sparse(x[, left, drop = FALSE]), x[, !left, drop = FALSE]))
  }
  list(
    dense = x, sparse = as_sparse(x),
    rows = list(rows = list(part(top, TRUE), part(FALSE, TRUE), as_sparse(part(!top, TRUE)))),
    columns = mixed(x), dense_range = padded(identity), sparse_range = padded(as_sparse),
    scattered = list(
      part = x[rep(seq_len(nrow(x)), each = 2), , drop = FALSE],
      from = 2 * seq_len(nrow(x)), to = 2 * seq_len(nrow(x))
    ),
    nested = padded(function(whole) {
      rest <- list(part = mixed(whole), from = 4, to = nrow(whole))
      list(rows = list(whole[1, , drop = FALSE], as_sparse(whole[2:3, ]), rest))
    })
  )
}

test_that("every back end agrees with plain R on every kernel variant", {
  set.seed(1)
  for (size in list(c(1, 2), c(3, 5), c(13, 30), c(75, 140), c(700, 9))) {
    x <- awkward_matrix(size[1], size[2])
    stored <- layouts(x)
    for (name in names(stored)) expect_conforms(stored[[name]], x, paste(name, toString(dim(x))))
  }
})

test_that("threads split products without changing them", {
  set.seed(2)
  x <- awkward_matrix(301, 900)
  for (stored in layouts(x)) {
    expect_lt(design_error(stored, x, NULL, TRUE, TRUE, width = 9, threads = 2), 1e-13)
  }
})

test_that("a sparse column that is full only where rows have weight keeps its digits", {
  set.seed(3)
  used <- seq_len(200) %% 10 == 0
  x <- cbind(used * 0.1, used * (1e9 + rnorm(200)), !used, awkward_matrix(200, 3))
  stored <- layouts(x)
  for (name in names(stored)) expect_conforms(stored[[name]], x, name, used * runif(200))
})

test_that("a sparse matrix is never made dense", {
  x <- Matrix::sparseMatrix(c(1, 5, 2e5), c(1, 1, 3e5), x = c(3, 4, 2), dims = c(2e5, 3e5))
  got <- probe_design_cpp(x, NULL, FALSE, FALSE, c(1, 3e5), matrix(1, 2e5), matrix(1, 2), 1)
  expect_equal(drop(got$cross), c(7, 2) / sqrt(2e5))
})

test_that("fits reach entries past 2^31", {
  set.seed(5)
  small <- regression_data(30, 4)
  size <- 7e4
  rows <- size - 29:0
  columns <- c(1, 4e4, size - 1:0)
  x <- Matrix::sparseMatrix(rep(rows, 4), rep(columns, each = 30), x = c(small$x))
  y <- replace(double(size), rows, small$y)
  truth <- lasso_path(small$x, small$y, c(0.5, 0), standardize = FALSE, intercept = FALSE)
  fit <- lasso_path(x, y, c(0.5, 0) * 30 / size, standardize = FALSE, intercept = FALSE)
  expect_equal(plain(fit$beta[columns, ]), plain(truth$beta))
  expect_equal(plain(predict(fit, x)[rows, ]), plain(fitted(truth)))

  # The file is all holes but for its last rows, so it takes no room.
  skip_if_not_installed("bigmemory")
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  big <- bigmemory::filebacked.big.matrix(
    1e9, 4,
    backingfile = "x.bin", descriptorfile = "x.desc", backingpath = withr::local_tempdir()
  )
  big[1e9 - 29:0, ] <- small$x
  last_rows <- bigmemory::sub.big.matrix(big, 1e9 - 29, 1e9)
  fit <- lasso_path(last_rows, small$y, c(0.5, 0), standardize = FALSE, intercept = FALSE)
  expect_equal(plain(fit$beta), plain(truth$beta))
})

read_stored <- function(x) {
  call_core(probe_design_cpp(x, NULL, FALSE, FALSE, 1, matrix(1, 4), matrix(1), 1))
}

test_that("bad values and malformed storage are refused", {
  refused <- function(x, why) expect_error(read_stored(x), why, class = "interpolasso_input_error")
  x <- matrix(as.double(1:8), 4)
  for (stored in layouts(cbind(x, x, c(0, 0, NA, 1)))) refused(stored, "row 3, column 5")
  refused(list(rows = list(x, cbind(x, x))), "do not fit")
  refused(list(columns = list(x, x[-1, ])), "do not fit")
  refused(list(rows = list()), "no chunks")
  refused(list(part = x, from = 2, to = 5), "outside")
  refused(list(part = x, from = 0, to = 3), "outside")
  refused(list(part = x, to = 3), "from")
  refused(list(x), "not a matrix")
  broken <- as_sparse(x)
  broken@i[4] <- 9L
  refused(broken, "not a valid dgCMatrix")
})

test_that("a big.matrix of any type and layout is read in place", {
  skip_if_not_installed("bigmemory")
  withr::local_options(bigmemory.typecast.warning = FALSE)
  set.seed(4)
  x <- matrix(as.double(sample(0:100, 37 * 12, replace = TRUE)), 37)
  for (type in c("double", "float", "integer", "short", "char", "raw")) {
    values <- if (type == "raw") `mode<-`(x, "raw") else x
    expect_conforms(as_predictors(local_big_matrix(values, type = type)), x, type)
  }
  for (separated in c(FALSE, TRUE)) {
    in_memory <- bigmemory::as.big.matrix(x, separated = separated)
    for (big in list(in_memory, local_big_matrix(x, separated = separated))) {
      part <- as_predictors(bigmemory::sub.big.matrix(big, 3, 30, 2, 9))
      expect_identical(dim(part), c(28L, 8L))
      expect_conforms(list(part = part, from = 2, to = 20), x[4:22, 2:9], "a sub.big.matrix")
    }
  }
  expect_identical(as_predictors(bigmemory::as.big.matrix(x, shared = FALSE)), x)
  tall <- matrix(as.double(sample(100, 3000 * 40, replace = TRUE)), 3000)
  stored <- as_predictors(bigmemory::describe(local_big_matrix(tall, type = "char")))
  expect_lt(design_error(stored, tall, NULL, TRUE, TRUE, width = 9, threads = 2), 1e-13)
})

test_that("a big.matrix that is missing values or data gets a clear error", {
  skip_if_not_installed("bigmemory")
  withr::local_options(bigmemory.typecast.warning = FALSE)
  refused <- function(x, why) {
    expect_error(read_stored(as_predictors(x)), why, class = "interpolasso_input_error")
  }
  x <- matrix(as.double(1:8), 4)
  for (type in c("double", "float", "integer", "short", "char")) {
    big <- bigmemory::big.matrix(4, 2, type = type, init = 1)
    big[3, 2] <- NA
    refused(big, "missing value in row 3, column 2")
  }
  refused(unserialize(serialize(big, NULL)), "lost its data")

  kept <- as_predictors(bigmemory::as.big.matrix(x))
  gc()
  expect_equal(drop(read_stored(kept)$dense), x[, 1] / 2)
  kept$owner <- NULL
  gc()
  refused(kept, "Only a file-backed")

  stored <- as_predictors(local_big_matrix(x))
  gc()
  writeBin(1, stored$sources)
  refused(stored, "shorter than described")
  unlink(stored$sources)
  refused(stored, "cannot be read")
})
