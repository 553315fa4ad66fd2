test_that("Huber's exact steps are optimal up to saturation, with every option", {
  set.seed(1)
  n <- 30
  x <- matrix(rnorm(n * 70), n)
  y <- drop(x[, 1:3] %*% c(2, -1, 1)) + rt(n, 1.5)
  settings <- list(
    list(), list(alpha = 0.4), list(weights = c(0, rexp(n - 1)), offset = rnorm(n)),
    list(lower.limits = -0.2, upper.limits = 1, penalty.factor = c(0, runif(69))),
    list(intercept = FALSE, standardize = FALSE)
  )
  local_engines(envelope_metric = TRUE)
  for (setting in settings) {
    problem <- c(list(x = x, y = y, family = huber_family(0.2)), setting)
    fit <- fit_problem(problem, nlambda = 25, lambda.min.ratio = 1e-3)
    expect_ran(fit, "envelope_metric")
    do.call(expect_stationary, c(list(fit), problem))
  }
})

test_that("paths that fill their rows are optimal, on grids that are fine, coarse or tied", {
  set.seed(2)
  x <- matrix(rnorm(25 * 80), 25)
  x[, 80] <- x[, 1]
  y <- rpois(25, exp(1 + x[, 1]))
  fine <- lasso_path(x, y, "poisson", lambda.min.ratio = 1e-4)
  expect_gte(max(fine$df), 23)
  expect_stationary(fine, x, y, "poisson")
  for (lambda in list(fine$lambda[c(1, 40, 100)], rep(fine$lambda[50:55], each = 4))) {
    expect_stationary(lasso_path(x, y, "poisson", lambda = lambda), x, y, "poisson")
  }
})

test_that("sparse and dense storage give the same multinomial path", {
  set.seed(3)
  x <- Matrix::rsparsematrix(400, 30, 0.05)
  y <- factor(max.col(as.matrix(x[, 1:9] %*% matrix(rnorm(27), 9)) + rnorm(1200)))
  weights <- c(0, runif(399))
  local_engines(diagonal_metric = FALSE)
  sparse <- lasso_path(x, y, "multinomial", weights = weights, nlambda = 40)
  dense <- lasso_path(as.matrix(x), y, "multinomial", weights = weights, nlambda = 40)
  expect_stationary(sparse, x, y, "multinomial", weights = weights)
  expect_equal(all_coefficients(sparse), all_coefficients(dense), tolerance = 1e-6)
})
