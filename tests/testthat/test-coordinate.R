# The coordinate-descent engine, against the optimality conditions in plain R.

# The solver's own path, which also tells how many solutions each engine gave.
solved_path <- function(x, y, ...) {
  path <- call_core(lasso_path_cpp(x, y, list(...), 1L, NULL))
  path$beta <- as.matrix(sparse_matrix(path$i, path$p, path$x, ncol(x)))
  path
}

# The largest violation along a path, as a share of what is allowed.
net_excess <- function(path, x, y, ...) {
  options <- list(...)
  names(options) <- chartr("_", ".", names(options))
  options <- options[names(options) %in% c(names(formals(penalised_problem)), "tol")]
  max(do.call(path_excess, c(list(path$beta, path$lambda, x, y), options)))
}

expect_cycled <- function(x, y, ..., all = TRUE) {
  local_engines(coordinate_descent = TRUE, lanczos = FALSE)
  path <- solved_path(x, y, ...)
  testthat::expect_lte(net_excess(path, x, y, ...), 1)
  if (all) testthat::expect_equal(path$swept, length(path$lambda))
  invisible(path)
}

random_data <- function(n, p, density = 1) {
  x <- if (density < 1) Matrix::rsparsematrix(n, p, density) else matrix(rnorm(n * p), n)
  signal <- as.vector(x %*% (rnorm(p) * (runif(p) < 0.3 * n / p)))
  list(x = x, y = signal + sd(signal) / 2 * rnorm(n))
}

solver_settings <- function(n, p) {
  options <- list(
    weights = replace(rexp(n), sample(n, n %/% 5), 0),
    penalty_factor = replace(sample(c(0, Inf, runif(18) + 0.2), p, TRUE), 1, 1),
    lower_limits = sample(c(-Inf, -0.3, 0), p, TRUE),
    upper_limits = sample(c(Inf, Inf, 0.2, 0), p, TRUE),
    standardize = FALSE, intercept = FALSE
  )
  options[runif(6) < 0.4]
}

test_that("cycles solve the elastic net on every kind of working set and kernel", {
  set.seed(1)
  # A Gram matrix, dense columns, sparse columns, and the cross products of a tall design.
  for (shape in list(c(150, 70, 1), c(30, 260, 1), c(120, 300, 0.04), c(600, 25, 0.1))) {
    data <- random_data(shape[1], shape[2], shape[3])
    for_each_kernel(function(variant) {
      for (alpha in c(0, 0.02, 0.6)) expect_cycled(data$x, data$y, alpha = alpha, nlambda = 21)
    })
  }
})

test_that("cycles take any combination of options", {
  set.seed(2)
  for (case in 1:60) {
    data <- random_data(60, sample(c(20, 150), 1), sample(c(1, 0.1), 1))
    options <- c(
      solver_settings(60, ncol(data$x)),
      alpha = sample(c(0, 0.1, 0.5, 0.9), 1), nlambda = sample(2:20, 1), all = FALSE
    )
    do.call(expect_cycled, c(data, options))
  }
})

test_that("cycles solve columns that share a direction, on every kernel", {
  set.seed(7)
  shared <- function(n, p) matrix(rnorm(n * p), n) + 0.7 * rnorm(n)
  # Rows of very different lengths tie sparse columns together.
  counts <- Matrix::Matrix(matrix(rpois(200 * 300, 0.06 * rexp(200)^2), 200), sparse = TRUE)
  for (x in list(shared(150, 110), shared(25, 300), counts)) {
    y <- as.vector(x %*% rnorm(ncol(x))) + rnorm(nrow(x))
    for_each_kernel(function(variant) {
      expect_cycled(x, y, alpha = 0.05, nlambda = 30, lambda_min_ratio = 0.01)
    })
  }
})

test_that("single precision neither overflows nor underflows at any scale", {
  set.seed(8)
  for (shape in list(c(80, 50, 1), c(20, 150, 1), c(100, 200, 0.08))) {
    data <- random_data(shape[1], shape[2], shape[3])
    mixed <- 10^runif(shape[2], -20, 20)
    for_each_kernel(function(variant) {
      for (scales in list(c(1e-45, 1e45), c(1e45, 1e-45), c(1e-45, 1e-45), c(1e45, 1e45))) {
        for (alpha in c(0.05, 1)) {
          expect_cycled(
            data$x * scales[1], data$y * scales[2],
            alpha = alpha, nlambda = 8, lambda_min_ratio = 0.05, standardize = FALSE
          )
        }
      }
      x <- data$x %*% Matrix::Diagonal(x = mixed)
      if (is.matrix(data$x)) x <- as.matrix(x)
      expect_cycled(x, data$y, alpha = 0.5, nlambda = 30, lambda_min_ratio = 0.05)
      expect_cycled(x, data$y, nlambda = 10, lambda_min_ratio = 1e-6, standardize = FALSE)
      expect_cycled(data$x, data$y, alpha = 0.5, lambda = c(1e50, 1e10, 0.2))
    })
  }
})

test_that("cycles reach the rounding level, and put coefficients exactly on their limits", {
  set.seed(9)
  for (density in c(1, 0.1)) {
    data <- random_data(200, 90, density)
    for_each_kernel(function(variant) {
      path <- expect_cycled(
        data$x, data$y,
        tol = 1e-15, nlambda = 20, standardize = FALSE,
        lower_limits = rep(-0.25, 90), upper_limits = rep(0.5, 90)
      )
      expect_identical(range(path$beta), c(-0.25, 0.5))
    })
  }
})

test_that("cycles give the same path on any number of threads", {
  set.seed(10)
  local_engines(coordinate_descent = TRUE)
  for (data in list(random_data(300, 900), random_data(1500, 4000, 0.02))) {
    paths <- lapply(1:2, function(threads) {
      options <- list(alpha = 0.5, nlambda = 20, lambda_min_ratio = 0.1)
      call_core(lasso_path_cpp(data$x, data$y, options, threads, NULL))[c("i", "x", "swept")]
    })
    expect_identical(paths[[1]], paths[[2]])
    expect_equal(paths[[1]]$swept, 20)
  }
})

test_that("ridge matches its closed form", {
  set.seed(3)
  data <- random_data(40, 120)
  problem <- reference_problem(data$x, data$y, TRUE, TRUE)
  path <- expect_cycled(data$x, data$y, alpha = 0, lambda = c(50, 0.5), tol = 1e-12)
  for (k in 1:2) {
    gram <- crossprod(problem$a) + diag(path$lambda[k] / sqrt(sum(problem$b^2)), 120)
    expected <- drop(solve(gram, crossprod(problem$a, problem$b))) / problem$scale
    expect_equal(path$beta[, k], expected, tolerance = 1e-10)
  }
})

test_that("a large sparse Lasso is cycled, and the earliest duplicate takes the weight", {
  set.seed(4)
  data <- random_data(900, 1200, 0.005)
  x <- cbind(data$x, -2 * data$x[, 1:100], 1e9 + rnorm(900) + data$y / 5)
  path <- expect_cycled(x, data$y, nlambda = 12)
  expect_equal(colSums(path$beta != 0)[1], 0)
  expect_true(all(path$beta[1200 + 1:100, ] == 0))
  expect_gt(sum(path$beta[c(1:100, 1301), 12] != 0), 30)

  exact <- solved_path(as.matrix(x), data$y, lambda = path$lambda[1:6])
  expect_equal(exact$swept, 0)
  expect_equal(exact$mean_square, path$mean_square[1:6], tolerance = 1e-7)

  short <- solved_path(x, data$y, alpha = 0.5, dfmax = 50)
  expect_equal(which(diff(short$p) > 50), length(short$lambda))
  loose <- expect_cycled(x, data$y, lambda = path$lambda[12], tol = 0.01)
  start <- list(index = loose$i + 1L, value = loose$x, lambda = loose$lambda)
  expect_cycled(x, data$y, lambda = path$lambda[12], start = start)
})

test_that("the exact engine takes over where cycles stall", {
  set.seed(5)
  smooth <- t(apply(matrix(rnorm(30 * 60), 60), 2, function(v) cumsum(cumsum(v))))
  path <- expect_cycled(smooth, rnorm(30), alpha = 0.9, lambda = 10^-(1:9), all = FALSE)
  expect_lt(path$swept, 9)

  data <- random_data(320, 500, 0.02)
  path <- expect_cycled(data$x, data$y, lambda = 10^-(0:7), tol = 0.1, all = FALSE)
  expect_gt(path$swept, 0)
  expect_lt(path$swept, 8)
})

test_that("a fit on a file-backed matrix equals the dense one, also in a new process", {
  skip_if_not_installed("bigmemory")
  set.seed(6)
  data <- random_data(40, 90)
  big <- local_big_matrix(data$x)
  dense <- lasso_path(data$x, data$y, nlambda = 10)
  fit <- lasso_path(big, data$y, nlambda = 10)
  expect_equal(fit$beta, dense$beta)
  expect_equal(predict(fit, big), predict(dense, data$x))
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  reread <- in_new_process(function(file) coef(readRDS(file), s = 0.0123), file)
  expect_equal(reread, coef(dense, s = 0.0123))
})
