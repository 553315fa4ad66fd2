# Penalties, columns and weights of extreme size, and columns that are constant.

test_that("each column is certified against its own penalty", {
  extreme <- function(...) lasso_path(hadamard, hadamard_y, ..., penalty.factor = c(1, 1, 3e12))
  expect_coef(extreme(1e12), c(10, 2, 1, 0))
  expect_coef(extreme(), c(10, 2, 1, 0), s = 1e12)
  expect_coef(lasso_path(hadamard, hadamard_y, 1, penalty.factor = rep(1e308, 3)), c(10, 2, 1, 0))
  expect_error(
    lasso_path(hadamard, hadamard_y, penalty.factor = c(1, 1, 1e70)), "`penalty.factor`",
    class = "interpolasso_limit_error"
  )
})

test_that("the adaptive Lasso does not depend on the floor under its first fit", {
  withr::local_seed(1)
  data <- regression_data(60, 150)
  first <- abs(coef(lasso_path(data$x, data$y, 0.15))[-1])
  for (alpha in c(1, 0.5)) {
    for (swept in c(FALSE, TRUE)) {
      local_engines(coordinate_descent = swept)
      fits <- lapply(c(1e-6, .Machine$double.eps), function(floor) {
        options <- list(penalty.factor = 1 / pmax(first, floor), alpha = alpha)
        fit <- do.call(lasso_path, c(data, options, nlambda = 20))
        expect_optimal(fit, data, options)
        fit
      })
      expect_gt(max(fits[[2]]$df), 3)
      expect_equal(coef(fits[[2]]), coef(fits[[1]]), tolerance = 1e-6)
    }
  }
})

test_that("a column that is constant to rounding is constant, in every estimator", {
  x <- cbind(1:4, c(0.3, 0.1 + 0.2, 0.3, 0.3))
  y <- c(1, 3, 3, 4)
  for (data in list(list(x, y), list(as_sparse(x), y), list(stream_of(x, y, 1)))) {
    fit <- function(fitter, ...) do.call(fitter, c(data, list(..., intercept = TRUE)))
    fits <- list(
      fit(lasso_path, lambda = 0), fit(lasso_path, lambda = 0, alpha = 0.5),
      fit(ridge_path, lambda = 0), fit(gd_path, steps = 1e9, standardize = TRUE),
      fit(min_norm), fit(min_norm, norm = "l2")
    )
    for (found in fits) expect_coef(found, c(0.5, 0.9, 0))
  }
  expect_coef(amp(x, y, 0), c(0.5, 0.9, 0))
})

test_that("a column that sticks in a decayed stream becomes constant", {
  withr::local_seed(2)
  x <- cbind(rnorm(2200), c(rnorm(100, 20), rep(20.3, 2100)))
  y <- x[, 1] + rnorm(2200)
  weights <- 0.9^(2199:0)
  truth <- c(unname(coef(lm(y ~ x[, 1], weights = weights))), 0)
  for (fitter in list(ridge_path, lasso_path)) {
    expect_coef(fitter(x, y, 0, weights = weights), truth)
    for (size in c(1, 50)) expect_coef(fitter(stream_of(x, y, size, decay = 0.9), 0), truth)
  }
})

test_that("without an intercept, a standardised constant column has no penalty", {
  x <- cbind(one = 1, hadamard)
  fit <- function(...) lasso_path(..., intercept = FALSE)
  expect_coef(fit(x, hadamard_y, 0), c(0, 10, 3, 2, 0.5))
  expect_coef(fit(x, hadamard_y), c(0, 10, 2, 1, 0), s = 1)
  expect_equal(fit(x, hadamard_y)$lambda[1], 3)
  expect_coef(fit(stream_of(x, hadamard_y, 1), 1), c(0, 10, 2, 1, 0))
  expect_coef(fit(x, hadamard_y, 1, upper.limits = 4), c(0, 4, 2, 1, 0))
  expect_coef(fit(x, hadamard_y, 1, exclude = 1), c(0, 0, 2, 1, 0))
  expect_coef(fit(cbind(2, x), hadamard_y, 0), c(0, 5, 0, 3, 2, 0.5))
  expect_coef(fit(x, hadamard_y, 0, alpha = 0.5), c(0, 10, 3, 2, 0.5))
  expect_coef(amp(x, hadamard_y, 1, intercept = FALSE), c(10, 2, 1, 0), tolerance = 1e-7)
  expect_coef(min_norm(x, hadamard_y, standardize = TRUE), c(10, 3, 2, 0.5))
})

test_that("under sign limits the grid starts where a column can enter", {
  y <- drop(hadamard %*% c(1, -1e5, 0))
  fit <- lasso_path(hadamard, y, lower.limits = 0)
  expect_equal(fit$lambda[1], 1)
  expect_identical(fit$df[1:2], 0:1)
  expect_equal(lasso_path(hadamard, -y, upper.limits = 0, alpha = 0.5)$lambda[1], 2)
})

test_that("a tiny column is refused only if it is tiny throughout, and is used", {
  x <- cbind(hadamard, dnorm(20:23))
  expect_coef(lasso_path(x, hadamard_y, 1, exclude = 4), c(10, 2, 1, 0, 0))
  expect_coef(lasso_path(stream_of(x, hadamard_y, 1), 1, exclude = 4), c(10, 2, 1, 0, 0))
  for (data in list(list(x, hadamard_y), list(stream_of(x, hadamard_y)))) {
    expect_error(do.call(lasso_path, data), "column 4", class = "interpolasso_limit_error")
  }

  withr::local_seed(3)
  t <- c(-5, runif(59))
  x <- cbind(t, dnorm(t, -5, 0.2))
  y <- t + rnorm(60)
  expect_equal(coef(lasso_path(stream_of(x, y, 1))), coef(lasso_path(x, y)))
  weights <- dnorm(t, 0.5, 0.2)
  truth <- c(unname(coef(lm(y ~ t, weights = weights))), 0)
  expect_coef(lasso_path(x, y, 0, weights = weights), truth)
  expect_coef(ridge_path(x, y, 0, weights = weights), truth)
  foldid <- rep(1:3, each = 20)
  streams <- lapply(1:3, function(k) stream_of(x[foldid == k, ], y[foldid == k]))
  expect_equal(cv_lasso(streams)$cvm, cv_lasso(x, y, foldid = foldid)$cvm)
})

test_that("a lambda that rounding would hide still decides among interpolators", {
  x <- rbind(c(1, 0, 1), c(0, 1, 1))
  fit <- function(a) lasso_path(x, c(3, 1), alpha = a, standardize = FALSE, intercept = FALSE)
  for (s in c(1e-12, 1e-20, 1e-300)) {
    expect_coef(fit(0), c(0, 5, -1, 4) / 3, s = s, tolerance = 1e-11)
    expect_coef(fit(1), c(0, 2, 0, 1), s = s, tolerance = 1e-11)
  }
})

test_that("rows of wild weights join step functions one at a time", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  faults <- audit(seeds = 1:60, function(seed) {
    data <- draw_features(seed, 30, function(t) feature_designs$steps(t, 40))
    weights <- withr::with_seed(seed, 10^runif(30, -4, 4))
    fit <- lasso_path(data$x[1:2, ], data$y[1:2], 0, weights = weights[1:2])
    for (i in 3:30) fit <- add_rows(fit, data$x[i, ], data$y[i], weights[i])
    path_faults(fit, data$x, data$y, list(weights = weights))
  })
  expect_identical(faults, character())
})
