test_that("small cases have their known answers", {
  x <- rbind(c(1, 0, 1), c(0, 1, 1))
  expect_coef(min_norm(x, c(3, 1), "l2"), c(5, -1, 4) / 3)
  expect_equal(plain(coef(min_norm(x, c(3, 1) * 1e-11, "l2"))) * 1e11, c(5, -1, 4) / 3)
  expect_coef(min_norm(cbind(diag(2), 0), c(1, 3), "l2", intercept = TRUE), c(2, -1, 1, 0))
  expect_coef(min_norm(matrix(c(1, 3), 1), 6, "l2"), c(0.6, 1.8))
  expect_coef(min_norm(cbind(1, hadamard), hadamard_y, "l2"), c(10, 3, 2, 0.5))
  expect_coef(ridge_path(hadamard, hadamard_y, lambda = 1), c(10, 1.5, 1, 0.25))
  expect_coef(ridge_path(hadamard[, 1], hadamard_y, lambda = 1), c(10, 1.5))
  expect_coef(ridge_path(hadamard[, c(1:3, 1)], hadamard_y), c(10, 1.5, 2, 0.5, 1.5), s = 0)
  expect_equal(ridge_path(diag(3), c(0, 0, 3), lambda = 0, standardize = FALSE)$loo, 4.5)

  t <- 1:6
  expect_coef(ridge_path(cbind(t, t^2, t^3), 1 + 2 * t - 3 * t^2 + t^3, 0), c(1, 2, -3, 1))
  near <- 1:4 + 1e-3 * c(1, -1, -1, 1)
  expect_coef(ridge_path(cbind(1:4, near), 1000 * (near - 1:4), 0), c(0, -1000, 1000))
})

test_that("`interpolates` says whether an interpolator exists", {
  none <- min_norm(rbind(1:3, 1:3), c(0, 6), "l2")
  expect_coef(none, 3 * (1:3) / 14)
  expect_false(none$interpolates)
  expect_true(min_norm(rbind(1:3, 1:3), c(6, 6), "l2")$interpolates)
  expect_true(min_norm(hadamard, hadamard_y, "l2", intercept = TRUE)$interpolates)
  expect_false(min_norm(hadamard, hadamard_y, "l2")$interpolates)
})

test_that("ill-conditioned designs are solved as accurately as by an SVD", {
  set.seed(2)
  for (size in list(c(600, 45), c(45, 600), c(40, 40))) {
    for (condition in c(1, 8e2, 1e5, 1e10)) {
      x <- conditioned_design(size[1], size[2], condition)
      y <- rnorm(size[1])
      truth <- ridge_by_svd(x, y, c(1e-4, 0), intercept = TRUE)
      path <- ridge_path(x, y, c(1e-4, 0), standardize = FALSE)
      single <- min_norm(x, y, "l2", intercept = TRUE)
      expect_lt(normwise_error(coef(path)[, 1], truth[, 1]), 1e-10)
      expect_lt(normwise_error(coef(path)[, 2], truth[, 2]), max(1e-9, 1e-13 * condition))
      expect_lt(normwise_error(coef(single), truth[, 2]), 1e-13 * condition)
      expect_equal(single$interpolates, size[1] <= size[2])
      if (size[1] > size[2]) next
      expect_lt(max(abs(residuals(path, s = 0))), 1e-14 * sqrt(sum(truth[, 2]^2)))
    }
  }
})

test_that("least squares is as accurate as lm, whatever the columns' units", {
  truth <- coef(lm(Employed ~ ., longley))
  expect_lt(max(abs(coef(min_norm(Employed ~ ., longley, norm = "l2")) / truth - 1)), 1e-10)
  expect_lt(max(abs(coef(ridge_path(Employed ~ ., longley), s = 0) / truth - 1)), 1e-10)

  set.seed(3)
  x <- sweep(matrix(rnorm(600), 100), 2, 10^c(-12, 12, 0, 5, -5, 12), "*")
  y <- rnorm(100)
  model <- lm(y ~ x)
  fit <- ridge_path(x, y, 0, standardize = FALSE)
  expect_lt(max(abs(coef(fit) / coef(model) - 1)), 1e-10)
  expect_equal(fit$loo, mean(rstandard(model, type = "predictive")^2), tolerance = 1e-10)
  shared <- coef(min_norm(cbind(x, x[, 2]), y, "l2", intercept = TRUE))
  expect_equal(plain(shared / coef(model)[c(1:7, 3)]), c(1, 1, 0.5, 1, 1, 1, 1, 0.5))

  powers <- outer(1:30, 1:7, "^")
  model <- lm(y[1:30] ~ powers)
  expect_lt(max(abs(coef(ridge_path(powers, y[1:30], 0, FALSE)) / coef(model) - 1)), 1e-8)
})

test_that("fits are equivariant to the scales of x and y, and keep their digits under a shift", {
  set.seed(4)
  for (data in list(regression_data(30, 8), regression_data(8, 30))) {
    fit <- ridge_path(data$x, data$y, standardize = FALSE)
    for (scale in c(1e-12, 1e12)) {
      scaled <- ridge_path(data$x * scale, data$y / scale, standardize = FALSE)
      expect_equal(scaled$beta * scale^2, fit$beta)
      expect_equal(scaled$loo * scale^2, fit$loo)
    }
    x <- round(data$x * 1024) / 1024
    expect_equal(ridge_path(x + 1e9, data$y)$beta, ridge_path(x, data$y)$beta, tolerance = 1e-11)
  }
})

test_that("the leave-one-out error is that of refitting", {
  set.seed(5)
  lambda <- c(10, 0.1, 1e-7, 0)
  designs <- list(
    matrix(rnorm(200), 25), matrix(rnorm(360), 12), matrix(rnorm(144), 12),
    matrix(rnorm(14 * 12), 14), conditioned_design(15, 25, 10, rank = 6),
    conditioned_design(20, 8, 1e5), conditioned_design(10, 20, 1e5),
    # Rows that least squares must fit exactly, beside rows that it cannot.
    cbind(matrix(rnorm(60), 20), diag(20)[, 1:3]), matrix(rnorm(200), 10)[c(1:10, 1:2), ]
  )
  for (x in designs) {
    y <- rnorm(nrow(x))
    for (intercept in c(FALSE, TRUE)) {
      weights <- if (intercept) rexp(nrow(x)) else rep(1, nrow(x))
      fit <- ridge_path(x, y, lambda, FALSE, intercept, weights = weights)
      expect_lt(max(abs(fit$loo / loo_by_refitting(x, y, lambda, intercept, weights) - 1)), 1e-8)
    }
  }
  data <- regression_data(1100, 6)
  expect_equal(
    ridge_path(data$x, data$y, 0)$loo, mean(rstandard(lm(data$y ~ data$x), type = "predictive")^2)
  )
})

test_that("a leverage just under 1 keeps its digits", {
  set.seed(6)
  x <- cbind(rnorm(20), c(1, 1e-6 * rnorm(19)))
  y <- rnorm(20)
  expect_equal(ridge_path(x, y, 0, FALSE)$loo, loo_by_refitting(x, y, 0, TRUE), tolerance = 1e-8)
})

test_that("a row with a column of its own is left out exactly, whatever the units", {
  set.seed(12)
  x <- cbind(matrix(rnorm(60), 20), diag(20)[, 1:2])
  y <- rnorm(20)
  wild <- sweep(x, 2, 10^c(-8, 0, 6, 4, -3), "*")
  expect_equal(ridge_path(wild, y, 0, FALSE)$loo, loo_by_refitting(x, y, 0, TRUE))
})

test_that("lambda converts to the scales of glmnet and lm.ridge as documented", {
  skip_if_not_installed("glmnet")
  skip_if_not_installed("MASS")
  set.seed(7)
  data <- regression_data(40, 6)
  found <- coef(ridge_path(data$x, data$y, 0.7))
  spread <- sqrt(mean((data$y - mean(data$y))^2))
  expect_coef(converged(glmnet::glmnet, data$x, data$y, alpha = 0, lambda = 0.7 * spread), c(found))
  expect_coef(MASS::lm.ridge(data$y ~ data$x, lambda = 40 * 0.7), c(found))
})

test_that("a path is exact off its grid, also after saving, and reports its fit", {
  set.seed(8)
  for (data in list(regression_data(30, 8), regression_data(8, 30))) {
    fit <- unserialize(serialize(ridge_path(data$x, data$y), NULL))
    s <- c(0.37, 1e9, 0, 0.37)
    expect_coef(fit, c(ridge_by_svd(data$x, data$y, s, TRUE, TRUE)), s = s)
    expect_equal(deviance(fit), unname(colSums(residuals(fit)^2)))
    expect_equal(fit$lambda[100], 0)
    expect_equal(fit$df[100], min(dim(data$x) - 1:0))
    expect_equal(fit$lambda.min, fit$lambda[which.min(fit$loo)])
  }
  light <- ridge_path(data$x, data$y, keep.data = FALSE)
  expect_equal(coef(light, s = fit$lambda[3]), coef(fit, s = fit$lambda[3]))
  expect_refused(coef(light, s = 0.37), "off the grid")
  expect_output(print(fit), "least leave-one-out error")
  expect_output(print(summary(fit, s = 1)), "Ridge path")
  for (xvar in c("lambda", "df", "norm", "dev")) expect_draws(fit, xvar = xvar, label = TRUE)
})

test_that("formulas, offsets and reordered columns work", {
  data <- data.frame(g = factor(rep(letters[1:3], each = 2)), z = rep(c(1, -1), 3))
  data$y <- 6 * (data$g == "b") + data$z
  expect_equal(plain(predict(ridge_path(y ~ ., data), data.frame(g = "b", z = 1), s = 0)), 7)
  fit <- ridge_path(hadamard, hadamard_y + 1:4, 1, offset = 1:4)
  predicted <- predict(fit, hadamard[, 3:1], newoffset = double(4))
  expect_equal(plain(predicted), c(12.75, 10.25, 9.25, 7.75))
})

test_that("storage, threads and kernels do not change the result", {
  set.seed(9)
  for (size in list(c(700, 90, 0.02), c(90, 700, 0.02), c(600, 60, 0.5))) {
    data <- regression_data(size[1], size[2], size[3])
    # Repeated rows and columns call for the QR factorisation.
    for (x in list(data$x, data$x[c(1, 1:(size[1] - 1)), c(1, 1:(size[2] - 1))])) {
      fit <- function(x, ...) ridge_path(x, data$y, c(1, 0), ...)[c("beta", "a0", "loo")]
      dense <- fit(x)
      expect_equal(fit(as_sparse(x)), dense)
      expect_equal(min_norm(as_sparse(x), data$y, "l2", TRUE, TRUE)$beta, dense$beta[, 2])
      expect_identical(fit(x, threads = 2), dense)
      for_each_kernel(function(variant) expect_equal(fit(x), dense, info = variant))
    }
  }
})

test_that("designs without any variation give the null fit", {
  expect_coef(ridge_path(matrix(2, 4, 3), 1:4, c(1, 0)), rep(c(2.5, 0, 0, 0), 2))
  expect_equal(ridge_path(matrix(2, 4, 3), 1:4)$loo, rep(1.25 * 16 / 9, 100))
  expect_coef(min_norm(matrix(0, 2, 3), 1:2, "l2"), double(3))
  expect_equal(ridge_path(hadamard, rep(1, 4), 1)$dev.ratio, 0)
  expect_output(print(ridge_path(t(1:2), 3)), "1 row and 2 columns")
})

test_that("bad input is refused", {
  expect_refused(ridge_path(replace(hadamard, 6, Inf), hadamard_y), "row 2, column 2")
  expect_refused(min_norm(hadamard, replace(hadamard_y, 1, NA), "l2"), "`y` has a missing")
  expect_refused(ridge_path(hadamard, hadamard_y, standardise = FALSE), "`standardise`")
  expect_refused(ridge_path(hadamard, hadamard_y, -1), "`lambda` must be at least 0")
  huge <- Matrix::sparseMatrix(1:1e6, 1:1e6, x = 1)
  expect_error(ridge_path(huge, double(1e6)), "GB of memory", class = "interpolasso_limit_error")
})

test_that("the rounding of a large mean is not taken for data", {
  set.seed(10)
  for (shift in c(273.15, 1e8)) {
    x <- matrix(rnorm(60), 20)[, c(1, 1:3)]
    y <- rnorm(20)
    truth <- ridge_by_svd(x, y, 0, intercept = TRUE)[-1]
    for (column in 1:2) {
      shifted <- x + shift * (col(x) == column)
      expect_lt(normwise_error(min_norm(shifted, y, "l2", intercept = TRUE)$beta, truth), 1e-7)
      expect_lt(normwise_error(ridge_path(stream_of(shifted, y, 6), 0, FALSE)$beta, truth), 1e-7)
    }
    wide <- conditioned_design(10, 30, 10, rank = 4) + shift
    expect_equal(design_spectrum(wide, intercept = TRUE)$rank, 4)
  }
})

test_that("a wide design is interpolated and left out exactly, whatever the units", {
  whole <- rbind(c(1, 0, 1, 0, 1), c(0, 1, 1, 0, 0), c(0, 0, 1, 1, 0), c(0, 1, 0, 1, 1))
  units <- 10^c(10, -10, 3, -9, -4)
  y <- c(1, -2, 3, 5)
  x <- sweep(whole, 2, units, "*")
  expect_equal(plain(fitted(min_norm(x, y, "l2"))), y)
  fit <- ridge_path(x, y, 0, FALSE, FALSE)
  expect_equal(fit$loo, ridge_by_subsets(whole, units, y, 0, FALSE)$loo)
  truth <- ridge_by_subsets(whole, units, y, 1e-19, FALSE)
  expect_equal(plain(residuals(fit, s = 1e-19)), c(truth$residuals))
})

test_that("the leave-one-out error at 0 is that of refitting, with repeated rows and large means", {
  withr::local_seed(1)
  for (trial in 1:20) {
    x <- matrix(rnorm(100), 10)[c(1:10, 1, 1), ] + rep(10^runif(10, 0, 6), each = 12)
    y <- rnorm(10)[c(1:10, 1, 1)]
    truth <- loo_by_refitting(sweep(x, 2, x[1, ]), y, 0, TRUE, rep(1, 12))
    expect_equal(ridge_path(x, y, 0, standardize = FALSE)$loo, truth, tolerance = 1e-6)
  }
})
