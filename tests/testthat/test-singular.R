# The Lasso, the elastic net and AMP at lambda = 0, on designs that are singular to rounding.

singular_cases <- list(
  tanh = draw_features(10, 50, random_units(tanh, 50, 2)),
  small_tanh = draw_features(1, 20, random_units(tanh, 20, 2)),
  powers = draw_features(2, 50, function(t) outer(t, 1:50, "^")),
  relu = draw_features(1, 100, random_units(relu, 200, 1)),
  large_relu = draw_features(3, 200, random_units(relu, 400, 1)),
  years = draw_features(1, 20, function(t) outer(2005 + 15 * t, 0:7, "^")),
  ages = draw_features(1, 100, function(t) outer(49 + 31 * t, 0:18, "^"))
)

expect_sound_limit <- function(fit, data, ...) {
  testthat::skip_if_not_installed("Rglpk")
  testthat::skip_if_not_installed("MASS")
  settings <- c(fit[c("standardize", "intercept")], list(...))
  beta <- as.matrix(fit$beta)
  zero <- beta[, ncol(beta), drop = FALSE]
  testthat::expect_null(solution_faults(zero, 0, data$x, data$y, settings, fit))
  testthat::expect_lte(utils::tail(fit$kkt, 1), 1e-8)
  squares <- sum((data$y - utils::tail(fit$a0, 1) - data$x %*% zero)^2)
  testthat::expect_lt(abs(utils::tail(deviance(fit), 1) - squares), 1e-3 * sum(data$y^2))
}

test_that("a fit at 0 has the least penalty at its rank, and the residual of least squares", {
  for (data in singular_cases) {
    fit <- min_norm(data$x, data$y)
    expect_sound_limit(fit, data)
    expect_null(min_norm_faults(fit, data$x, data$y))
    expect_lt(fit$rank, min(dim(data$x)))
    expect_output(print(fit), paste("rank is", fit$rank))
    for (alpha in c(1, 0.5, 0)) {
      expect_sound_limit(lasso_path(data$x, data$y, 0, alpha = alpha), data, alpha = alpha)
    }
    expect_sound_limit(amp(data$x, data$y, 0), data)
  }
})

test_that("it is the same fit by every route", {
  for (data in singular_cases) {
    x <- data$x
    y <- data$y
    for (alpha in c(1, 0.5)) {
      at_zero <- function(x, y, ...) lasso_path(x, y, lambda = 0, alpha = alpha, ...)
      fresh <- at_zero(x, y)
      path <- lasso_path(x, y, alpha = alpha, nlambda = 10, lambda.min.ratio = 0)
      stream <- lasso_path(stream_of(x, y, 7), 0, alpha = alpha)
      fits <- list(
        path, stream, add_rows(at_zero(x[-1, ], y[-1]), x[1, ], y[1]), at_zero(as_sparse(x), y),
        drop_rows(at_zero(rbind(x[1, ] / 2, x), c(9, y)), 1),
        add_columns(at_zero(x[, 1:4], y), x[, -(1:4)])
      )
      for (fit in fits) expect_identical(fit$rank, fresh$rank)
      fits <- c(fits, list(lasso_path(x, y, alpha = alpha, nlambda = 10)))
      found <- cbind(
        vapply(fits, function(fit) drop(predict(fit, x, s = 0)), y), predict(path, x, s = 1e-200),
        if (alpha == 1) cbind(fitted(amp(x, y, 0)), fitted(min_norm(x, y, "l1", TRUE, TRUE)))
      )
      # Coefficients near 1e12 leave the fitted values three digits.
      expect_lt(max(colSums((found - drop(fitted(fresh)))^2)), 1e-5 * sum(y^2))
    }
  }
})

test_that("the residual falls steadily as lambda does, down to 0", {
  data <- singular_cases$powers
  for (alpha in c(1, 0.5)) {
    fit <- lasso_path(data$x, data$y, alpha = alpha)
    s <- c(10^-(4:20), 1e-40, 0)
    squares <- vapply(s, function(s) sum(residuals(fit, s = s)^2), 0)
    expect_lt(max(diff(squares)), 1e-4 * sum(data$y^2))
    expect_lt(abs(diff(utils::tail(squares, 2))), 1e-4 * sum(data$y^2))
    expect_equal(deviance(update(fit, lambda = s)), squares, tolerance = 0.01)
  }
})

test_that("cross-validation on kernel features can grow its grid to 0", {
  kernel <- function(t) exp(-outer(t, seq(-1, 1, length.out = 100), "-")^2 / 0.08)
  data <- draw_features(27, 50, kernel, 0.01)
  foldid <- rep_len(1:10, 50)
  cv <- expect_silent(cv_lasso(data$x, data$y, foldid = foldid, lambda.min.ratio = 0, keep = TRUE))
  fold <- lasso_path(data$x[foldid != 1, ], data$y[foldid != 1], 0)
  held_out <- predict(fold, data$x[foldid == 1, ])
  expect_equal(cv$fit.preval[foldid == 1, 100], drop(held_out), tolerance = 0.01)
  expect_true(all(is.finite(expect_silent(cv_lasso(data$x, data$y, foldid = foldid))$cvm)))
})

test_that("a regular design reports its exact rank, however little of it the fit uses", {
  withr::local_seed(1)
  x <- hard_designs$gaussian(40, 100)
  y <- rnorm(40)
  expect_identical(min_norm(x, y)$rank, 40L)
  expect_identical(lasso_path(x, y, c(1, 0))$rank, 39L)
  expect_identical(min_norm(x, x[, 1])$rank, 40L)
  expect_identical(min_norm(x[c(1:35, 1:5), ], y)$rank, 35L)
  expect_identical(min_norm(x[, c(1:9, 1:3)], y)$rank, 9L)
  expect_identical(lasso_path(x[, 1:9], y, 0, exclude = 1:2, lower.limits = 0)$rank, 7L)
  expect_null(lasso_path(x, y)[["rank"]])
  # The row that goes was all that told one column from the others.
  x <- cbind(x[, 1:5], x[, 1] + x[, 2] + (1:40 == 1))
  fit <- add_rows(min_norm(x[-40, ], y[-40]), x[40, ], y[40])
  expect_identical(c(fit$rank, drop_rows(fit, 1)$rank), 6:5)
})

test_that("knots are traced as far as rounding allows", {
  found <- knots(min_norm(singular_cases$powers$x, singular_cases$powers$y))
  expect_lt(min(found$lambda), 1e-7 * max(found$lambda))
  expect_false(is.unsorted(-found$lambda))
})

test_that("an intercept cancels no more than doubles hold, by every route", {
  withr::local_seed(2)
  x <- random_units(tanh, 40, 1)(cars$speed)
  y <- cars$dist
  null <- sum((y - mean(y))^2)
  stream <- add_rows(row_stream(), x, y)
  fits <- list(
    lasso_path(x, y, 0), lasso_path(x, y, 0, alpha = 0.5), amp(x, y, 0), lasso_path(stream, 0),
    ridge_path(stream, 0), min_norm(x, y, intercept = TRUE, standardize = TRUE),
    add_rows(lasso_path(x[1:25, ], y[1:25], 0), x[-(1:25), ], y[-(1:25)])
  )
  for (fit in fits) {
    squares <- sum((y - predict(fit, x))^2)
    expect_lt(squares, rss_bound(list(a = cbind(1, x), b = y - mean(y))))
    expect_lt(abs(deviance(fit) - squares), 2e-3 * null)
  }
  for (fit in list(lasso_path(x, y, 1e-8), lasso_path(x, y, 1, penalty.factor = rep(0:1, 20)))) {
    expect_lt(abs(deviance(fit) - sum((y - predict(fit, x))^2)), 2e-3 * null)
  }
})

test_that("the elastic net reaches 0 under sign limits on splines with tied rows", {
  skip_if_not_installed("MASS")
  x <- splines::bs(MASS::mcycle$times, df = 120)[, ]
  y <- MASS::mcycle$accel
  fit <- lasso_path(x, y, 0, alpha = 0.5, lower.limits = 0)
  expect_equal(deviance(fit), deviance(lasso_path(x, y, 0, lower.limits = 0)))
  expect_sound_limit(fit, list(x = x, y = y), alpha = 0.5, lower.limits = 0)
})
