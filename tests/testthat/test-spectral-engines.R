# The numerical rank, certificate and engines of ridge, descent and the minimum l2-norm fit.

raw <- function(data) c(data, list(standardize = FALSE, intercept = FALSE))

# Powers 0 to 18 of whole numbers, whose scales span 1e38.
leaking_powers <- list(
  lower_rank = list(
    x = outer(c(30, 33, 36, 39, 42, 44, 45, 58, 74, 75, 75, 81, 88, 112), 0:18, "^"),
    y = c(7, 8, 6, 6, 5, 2, 5, -2, -8, -14, -9, -11, -7, 5) / 10
  ),
  damped_svd = list(
    x = outer(c(37, 38, 40, 43, 45, 55, 66, 72, 73, 81, 84, 91, 94, 127), 0:18, "^"),
    y = c(2, 6, 10, -1, 10, -3, -10, -12, -9, -10, -14, -12, -9, 15) / 10
  )
)

test_that("designs that are singular to rounding get the same bounded fit by every route", {
  designs <- list(
    draw_features(1, 20, function(t) outer(2005 + 15 * t, 0:7, "^")),
    draw_features(1, 100, function(t) outer(49 + 31 * t, 0:18, "^")),
    draw_features(10, 50, random_units(tanh, 50, 2)),
    draw_features(2, 50, function(t) outer(t, 1:50, "^")),
    draw_features(3, 200, random_units(relu, 400, 1))
  )
  for (data in c(designs, leaking_powers)) {
    for (standardize in c(FALSE, TRUE)) {
      for (intercept in c(FALSE, TRUE)) {
        settings <- list(standardize = standardize, intercept = intercept)
        expect_identical(l2_route_faults(c(data, settings)), character())
      }
    }
  }
})

test_that("ridge on raw powers fits well at a positive lambda, and knows its deviance", {
  data <- draw_features(1, 100, function(t) outer(49 + 31 * t, 0:18, "^"))
  for (intercept in c(FALSE, TRUE)) {
    fit <- ridge_path(data$x, data$y, 1, standardize = FALSE, intercept = intercept)
    expect_lt(deviance(fit), deviance(lm(data$y ~ poly(data$x[, 2], 5))))
    expect_equal(deviance(fit), sum(residuals(fit)^2))
  }
})

test_that("simulations get the bounded fit too", {
  data <- draw_features(1, 120, function(t) outer(49 + 31 * t, 0:18, "^"))
  for (lambda in list(0, c(1, 0))) {
    curve <- empirical_risk_curve(
      data$x, data$y,
      n = 100, p = 19, estimator = "l2", lambda = lambda, standardize = FALSE, reps = 3
    )
    expect_lt(max(curve$train), 0.1)
  }
})

test_that("a lower rank, and then damping, keep the bound where the cut directions leak", {
  for (engine in names(leaking_powers)) {
    data <- leaking_powers[[engine]]
    for_each_kernel(function(variant) {
      fit <- ridge_path(data$x, data$y, standardize = FALSE, intercept = FALSE)
      expect_ran(fit, c("numerical_rank", "graded_svd", engine))
      expect_lt(fit$rank, design_spectrum(data$x)$rank)
      expect_lte(deviance(fit)[100] / 14, rss_bound(do.call(reference_problem, raw(data))))
      off_grid <- coef(update(fit, lambda = 1), s = fit$lambda[50])
      expect_equal(plain(off_grid), plain(coef(fit)[, 50]), tolerance = 1e-4)
    })
  }
  local_engines(lower_rank = FALSE, damped_svd = FALSE)
  expect_error(
    min_norm(data$x, data$y, "l2"), "`standardize = TRUE`, or poly()",
    fixed = TRUE, class = "interpolasso_convergence_error"
  )
})

test_that("the intercept of a fit on saturated units cancels no more than doubles hold", {
  inputs <- list(list(t = cars$speed, y = cars$dist), list(t = 3 * mtcars$wt, y = mtcars$mpg))
  for (seed in 1:24) {
    set.seed(seed)
    t <- inputs[[1 + seed %% 2]]$t
    y <- inputs[[1 + seed %% 2]]$y
    unit <- if (seed %% 3 == 0) plogis else tanh
    x <- unit(outer(t, rnorm(40)) + rep(rnorm(40), each = length(t)))
    fit <- function(f, ...) f(x, y, ..., intercept = TRUE, standardize = seed <= 20)
    squares <- function(fit) colSums((y - cbind(1, x) %*% coef(fit))^2)
    ridge <- fit(ridge_path)
    single <- fit(min_norm, norm = "l2")
    for (found in list(ridge, single, fit(gd_path))) {
      expect_lt(max(abs(squares(found) - deviance(found))), 1e-3 * ridge$nulldev)
    }
    expect_lte(squares(single), rss_bound(list(a = cbind(1, x), b = y - mean(y))))
    expect_lt(abs(squares(ridge)[[100]] - squares(single)), 1e-3 * ridge$nulldev)
  }
})

test_that("a large mean costs a well-conditioned design no column", {
  set.seed(1)
  x <- matrix(round(8 * rnorm(200)) / 8, 20)
  y <- x[, 1] + rnorm(20)
  for (shift in list(1e12, c(1e13, double(9)))) {
    shifted <- x + rep(shift, each = 20)
    expect_equal(ridge_path(shifted, y)$beta, ridge_path(x, y)$beta)
    expect_equal(
      min_norm(shifted, y, "l2", intercept = TRUE)$beta, min_norm(x, y, "l2", intercept = TRUE)$beta
    )
  }
})

test_that("each engine, forced, agrees with an SVD", {
  set.seed(1)
  engines <- c("ridge_cholesky", "gram_eigen", "plain_svd", "graded_svd", "damped_svd")
  for (data in list(regression_data(40, 12), regression_data(12, 40))) {
    truth <- ridge_by_svd(data$x, data$y, c(0.3, 0), intercept = TRUE)
    for (engine in engines) {
      local_engines(stats::setNames(engines == engine, engines))
      single <- min_norm(data$x, data$y, "l2", intercept = TRUE)
      expect_identical(setdiff(single$work$engines, "numerical_rank"), engine)
      expect_identical(single$rank, min(dim(data$x) - 1:0))
      expect_lt(normwise_error(coef(single), truth[, 2]), 1e-7)
      if (engine == "ridge_cholesky") next
      path <- ridge_path(data$x, data$y, c(0.3, 0), standardize = FALSE)
      expect_ran(path, engine)
      expect_lt(normwise_error(coef(path), truth), 1e-7)
      expect_equal(path$loo[1], loo_by_refitting(data$x, data$y, 0.3, TRUE))
      expect_ran(gd_path(data$x, data$y, 5), engine)
    }
  }
})

test_that("regular designs take the fast engines", {
  set.seed(2)
  for (data in list(regression_data(60, 20), regression_data(20, 60))) {
    expect_identical(min_norm(data$x, data$y, "l2")$work$engines, "ridge_cholesky")
    expect_identical(ridge_path(data$x, data$y)$work$engines, "gram_eigen")
    expect_identical(design_spectrum(data$x)$work$engines, "gram_eigen")
    twice <- data$x[c(1, 1:19), c(1, 1:19)]
    expect_identical(gd_path(twice, data$y[1:20])$work$engines, c("numerical_rank", "plain_svd"))
  }
})

test_that("a solution that fails its certificate is found again by a more careful engine", {
  set.seed(3)
  x <- conditioned_design(30, 10, 1e7)
  y <- rnorm(30)
  local_engines(gram_eigen = TRUE)
  for (fitter in list(ridge_path, gd_path)) {
    fit <- fitter(x, y, standardize = FALSE, intercept = FALSE)
    expect_ran(fit, c("gram_eigen", "plain_svd"))
    expect_equal(min(deviance(fit)), sum(lm.fit(x, y, tol = 0)$residuals^2))
  }
  wild <- matrix(rnorm(300), 10) %*% diag(10^c(20, rep(0, 29)))
  local_engines(plain_svd = TRUE)
  fit <- min_norm(wild, y[1:10], "l2")
  expect_ran(fit, c("plain_svd", "graded_svd"))
  expect_equal(plain(fitted(fit)), y[1:10])
})

test_that("a solution off the grid is certified, whatever the stored decomposition", {
  set.seed(4)
  data <- regression_data(30, 8)
  for (fit in list(ridge_path(data$x, data$y, 1), gd_path(data$x, data$y, 1))) {
    expected <- coef(fit, s = 3)
    expect_identical(solve_at(fit, 3)$work$engines, "stored_decomposition")
    for (part in c("singular", "vectors", "rotated")) {
      spoilt <- fit
      spoilt$decomposition[[part]][1] <- fit$decomposition[[part]][1] * (1 + 1e-4)
      expect_ran(solve_at(spoilt, 3), "gram_eigen")
      expect_equal(coef(spoilt, s = 3), expected, tolerance = 1e-12)
    }
    expect_output(print(fit), "kkt")
  }
  expect_output(print(min_norm(data$x, data$y, "l2")), "kkt")
})

test_that("a standardised constant column is the intercept of a fit without one", {
  x <- cbind(1, hadamard)
  expect_coef(ridge_path(x, hadamard_y, 0, intercept = FALSE), c(0, 10, 3, 2, 0.5))
  expect_coef(min_norm(2 * x, hadamard_y, "l2", standardize = TRUE), c(5, 1.5, 1, 0.25))
  set.seed(5)
  data <- regression_data(15, 4)
  for (fitter in list(ridge_path, gd_path)) {
    fit <- fitter(cbind(data$x, 4), data$y, standardize = TRUE, intercept = FALSE)
    usual <- fitter(data$x, data$y, standardize = TRUE, intercept = TRUE)
    fields <- c("df", "rank", "loo", "nulldev", "dev.ratio")
    expect_equal(fit[fields], usual[fields])
    expect_equal(plain(coef(fit, s = 7)), c(0, coef(usual, s = 7)[c(2:5, 1)] / c(1, 1, 1, 1, 4)))
  }
})

test_that("a column that is constant to rounding gets no slope", {
  x <- cbind(1:4, c(0.3, 0.1 + 0.2, 0.3, 0.3))
  expect_coef(ridge_path(x, c(1, 3, 3, 4), 0), c(0.5, 0.9, 0))
  expect_coef(min_norm(x, c(1, 3, 3, 4), "l2", intercept = TRUE), c(0.5, 0.9, 0))
  expect_coef(gd_path(x, c(1, 3, 3, 4), 1e6, intercept = TRUE), c(0.5, 0.9, 0))
})

test_that("extreme penalties and scales are certified", {
  for (scale in c(1e-50, 1, 1e50)) {
    fit <- ridge_path(hadamard * scale, hadamard_y / scale, c(1e300, scale^2, 1e-300), FALSE)
    expect_equal(plain(fit$beta[, 2:3] * scale^2), c(1.5, 1, 0.25, 3, 2, 0.5))
  }
})

test_that("empty columns of a sparse x are left out", {
  set.seed(6)
  for (used in c(8, 60)) {
    data <- regression_data(20, used, 0.4)
    columns <- sort(sample(5000, used))
    x <- Matrix::sparseMatrix(integer(), integer(), x = double(), dims = c(20, 5000))
    x[, columns] <- data$x
    truth <- matrix(0, 5001, 2)
    truth[c(1, columns + 1), ] <- ridge_by_svd(data$x, data$y, c(0.2, 0), TRUE, TRUE)
    fit <- ridge_path(x, data$y, 0.2)
    single <- min_norm(x, data$y, "l2", standardize = TRUE, intercept = TRUE)
    expect_coef(fit, c(truth), s = c(0.2, 0))
    expect_coef(single, truth[, 2])
    expect_ran(fit, "nonempty_columns")
    expect_ran(single, "nonempty_columns")
    expect_equal(design_spectrum(x)$eigenvalues[seq_len(used)], design_spectrum(data$x)$eigenvalues)
  }
  expect_coef(ridge_path(x * 0, data$y, 1), c(mean(data$y), double(5000)))
  x[3, 4321] <- NA
  expect_refused(ridge_path(x, data$y), "row 3, column 4321")
})

test_that("large decompositions agree with R's, also with equal and clustered values", {
  set.seed(7)
  rotation <- qr.Q(qr(matrix(rnorm(420^2), 420)))
  spectra <- list(runif(420, 0.1, 1), rep(1:4, 105), 1 + 1e-13 * rnorm(420), 0.96^(1:420))
  y <- rnorm(420)
  for (values in spectra) {
    x <- rotation %*% (values * rotation)
    for (gram in c(TRUE, FALSE)) {
      local_engines(if (!gram) c(gram_eigen = FALSE))
      found <- sqrt(420 * design_spectrum(x)$eigenvalues)
      expect_lt(normwise_error(found, sort(values, decreasing = TRUE)), 1e-13)
      truth <- crossprod(rotation, values * crossprod(rotation, y) / (values^2 + 4.2))
      expect_lt(normwise_error(ridge_path(x, y, 0.01, FALSE, FALSE)$beta, truth), 1e-11)
    }
  }
})

test_that("many solutions on many rows have the deviance of their residuals", {
  set.seed(8)
  data <- regression_data(30000, 3, 0.02)
  for (x in list(data$x, as_sparse(data$x))) {
    fit <- ridge_path(x, data$y, weights = rep(1:2, 15000))
    expect_equal(deviance(fit), unname(colSums(1:2 * residuals(fit)^2)))
  }
})

test_that("a monitor can stop a decomposition after the last pass over the data", {
  set.seed(9)
  x <- matrix(rnorm(1500^2), 1500)
  input <- fit_input(x, double(1500), NULL, intercept = FALSE)
  last_pass <- 1008 / 1500
  for (engines in list(c(gram_eigen = TRUE), c(gram_eigen = FALSE))) {
    local_engines(engines)
    seen <- 0
    monitor <- function(fraction) if ((seen <<- seen + (fraction >= last_pass)) > 1) stop("Enough")
    outcome <- tryCatch(
      singular_values_cpp(spectral_problem(input, FALSE), monitor),
      error = conditionMessage
    )
    skip_if(is.list(outcome), "The decomposition was too quick to be monitored.")
    expect_identical(outcome, "Enough")
  }
})
