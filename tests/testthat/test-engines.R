# Each of the Lasso's engines and fallbacks is reached, and is right when it is forced.

test_that("each engine runs where it should, and only there", {
  withr::local_seed(1)
  wide <- regression_data(40, 200)
  engines <- function(data, ...) do.call(lasso_path, c(data, list(...)))$work$engines
  expect_identical(engines(wide), "swept_tableau")
  expect_identical(engines(wide, lambda = 0), "swept_tableau")
  repeated <- lapply(wide, function(values) as.matrix(values)[c(1:40, 1), ])
  expect_identical(engines(repeated, 0), "swept_tableau")
  expect_identical(engines(wide, alpha = 0.5), "swept_tableau")
  expect_identical(engines(wide, alpha = 0), "lanczos")
  expect_identical(engines(regression_data(600, 10)), c("condensed", "swept_tableau"))
  powers <- list(x = outer(0:20, 1:10, "^"), y = rnorm(21))
  expect_identical(engines(powers, 0), c("swept_tableau", "numerical_rank", "orthogonal_tableau"))
  singular <- draw_features(2, 50, function(t) outer(t, 1:50, "^"))
  expect_identical(engines(singular, 0), c("swept_tableau", "numerical_rank", "row_space"))

  fit <- add_rows(lasso_path(wide$x[1:38, ], wide$y[1:38], 0.1), wide$x[39, ], wide$y[39])
  expect_ran(add_rows(fit, wide$x[40, ], wide$y[40]), "snapshot")
  expect_identical(amp(mpg ~ ., mtcars, lambda = 0.5)$work$engines[1], "amp")
  expect_ran(amp(mpg ~ ., mtcars, lambda = 0, method = "vamp"), c("vamp", "swept_tableau"))
})

test_that("the engines for large problems run by default, and meet the optimality conditions", {
  withr::local_seed(4)
  check <- function(data, engines, ...) {
    fit <- lasso_path(data$x, data$y, ...)
    expect_ran(fit, engines)
    excess <- path_excess(as.matrix(fit$beta), fit$lambda, as.matrix(data$x), data$y, ...)
    expect_lte(max(excess), 1)
    expect_identical(lasso_path(data$x, data$y, ..., threads = 2)$beta, fit$beta)
  }
  wide <- regression_data(100, 1500)
  with_covariates <- wide
  with_covariates$x[, 3] <- wide$x[, 1] - wide$x[, 2]
  levels <- matrix(sample(30, 12000, TRUE), ncol = 3) + rep(c(0, 30, 60), each = 4000)
  one_hot <- list(x = Matrix::sparseMatrix(row(levels), levels, x = 1))
  one_hot$y <- as.vector(one_hot$x %*% rnorm(90)) + rnorm(4000)
  for_each_kernel(function(variant) {
    check(wide, "rounded_design")
    check(wide, "rounded_design", lower.limits = 0, penalty.factor = c(0, runif(1499)))
    check(wide, "dual_newton", alpha = 0.03)
    check(wide, "dual_newton", alpha = 0.03, upper.limits = 0.02, weights = rpois(100, 2))
    check(wide, "lanczos", alpha = 0, penalty.factor = runif(1500, 0.1, 1))
    # The third column depends on the first two.
    for (alpha in c(0, 0.03)) {
      engine <- if (alpha == 0) "lanczos" else "dual_newton"
      check(with_covariates, engine, alpha = alpha, penalty.factor = rep(0:1, c(4, 1496)))
    }
    check(wide, "dual_newton", alpha = 0, lower.limits = 0)
    for (alpha in c(1, 0.5, 0)) check(one_hot, "condensed", alpha = alpha)
  })
})

test_that("ridge reaches its interpolator with no factorisation", {
  withr::local_seed(5)
  data <- regression_data(30, 200)
  fit <- lasso_path(data$x, data$y, 0, alpha = 0, standardize = FALSE, intercept = FALSE)
  expect_identical(fit$work$engines, "lanczos")
  expected <- crossprod(data$x, solve(tcrossprod(data$x), data$y))
  expect_equal(as.vector(fit$beta), as.vector(expected), tolerance = 1e-11)
  expect_equal(fit$rank, 30)
})

test_that("pivots and passes are counted", {
  work <- lasso_path(hadamard, hadamard_y)$work
  expect_identical(work$pivots, 3)
  expect_gte(work$passes, 2)
  withr::local_seed(2)
  data <- regression_data(50, 2000)
  expect_lt(lasso_path(data$x, data$y)$work$passes, 20)
})

test_that("every engine can be forced, and passes the audit", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  net <- list(alpha = 0.5)
  short <- list(lambda.min.ratio = 0.05)
  forced <- list(
    orthogonal_tableau = list(), row_space = list(), row_space = net, multipliers = net,
    swept_tableau = net, rounded_design = list(), rounded_design = net,
    coordinate_descent = short, coordinate_descent = c(net, short),
    condensed = short, condensed = c(net, short)
  )
  withr::local_seed(3)
  for (k in seq_along(forced)) {
    engine <- names(forced)[k]
    local_engines(stats::setNames(TRUE, engine))
    for (case in 1:10) {
      data <- if (engine == "condensed") regression_data(40, 12) else regression_data(15, 40)
      settings <- c(hard_settings(c(data, standardize = TRUE, intercept = TRUE)), forced[[k]])
      grid <- list(nlambda = 5, lambda.min.ratio = 0)
      fit <- do.call(lasso_path, c(data, utils::modifyList(grid, settings)))
      expect_ran(fit, engine)
      settings$lambda.min.ratio <- NULL
      expect_null(path_faults(fit, data$x, data$y, settings), label = engine)
    }
  }
})

test_that("the fallbacks on the row space can be forced, and keep the residual", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  data <- draw_features(2, 50, function(t) outer(t, 1:50, "^"))
  rank <- lasso_path(data$x, data$y, 0)$rank
  for (engine in c("rounding_charge", "lower_rank", "vanishing_lambda")) {
    local_engines(stats::setNames(TRUE, engine))
    fit <- lasso_path(data$x, data$y, 0)
    expect_ran(fit, engine)
    expect_identical(fit$rank, rank - (engine == "lower_rank"))
    expect_null(path_faults(fit, data$x, data$y, list()))
  }
})
