iterating <- c("splitting_metric", "sweep_metric")

test_that("every metric solves every family, with and without groups", {
  problems <- withr::with_seed(1, family_problems(50, 8))
  problems[c("gaussian", "identity")] <- NULL
  grid <- list(nlambda = 8, lambda.min.ratio = 0.02)
  for (problem in problems) {
    for (metric in c(iterating, "block_metric", "diagonal_metric")) {
      expect_served_by(metric, problem, grid)
      grouped <- c(problem, list(group = c(1, 2, 1, 3, 3, 3, 4, 2)))
      expect_served_by(metric, grouped, grid)
    }
  }
})

test_that("single precision steps take every option, on tall and on wide data", {
  set.seed(2)
  for (shape in list(c(150, 12), c(24, 90))) {
    n <- shape[1]
    p <- shape[2]
    x <- Matrix::rsparsematrix(n, p, 0.25) %*% Matrix::Diagonal(p, runif(p, 0.5, 2))
    eta <- as.matrix(x[, 1:6] %*% matrix(rnorm(18), 6)) + rnorm(3 * n)
    counts <- rpois(n, exp(eta[, 1] / 2))
    group <- (seq_len(p) + 1) %/% 3
    models <- list(
      list(y = eta, family = "mgaussian"),
      list(y = factor(max.col(eta)), family = "multinomial", type.multinomial = "grouped"),
      list(y = factor(max.col(eta)), family = "multinomial"),
      list(y = eta[, 1] > 0, family = "binomial", group = group),
      list(y = counts, family = "poisson", lower.limits = -0.1, upper.limits = 1)
    )
    settings <- list(
      list(), list(alpha = 0.2), list(weights = c(0, rexp(n - 1))),
      list(penalty.factor = c(0, runif(max(group), 0.5, 2))[group + 1]),
      list(intercept = FALSE, standardize = FALSE)
    )
    grid <- list(nlambda = 20, lambda.min.ratio = 0.03)
    for (problem in Map(c, rep(models, each = length(settings)), settings)) {
      expect_served_by("sweep_metric", c(list(x = x), problem), grid)
      expect_served_by("splitting_metric", c(list(x = as.matrix(x)), problem), grid)
    }
  }
})

test_that("single precision steps reach a tight tolerance at any scale", {
  set.seed(3)
  x <- matrix(rnorm(30 * 70), 30) + rnorm(30)
  y <- x[, 1:3] + rnorm(90)
  reference <- all_coefficients(lasso_path(x, y, "mgaussian", nlambda = 10, tol = 1e-12))
  for (metric in iterating) {
    do.call(local_engines, stats::setNames(as.list(iterating == metric), iterating))
    for (scale in c(1e-40, 1e40)) {
      fit <- lasso_path(x, scale * y, "mgaussian", nlambda = 10, tol = 1e-12)
      expect_ran(fit, metric)
      expect_equal(all_coefficients(fit) / scale, reference, tolerance = 1e-8)
    }
  }
})

test_that("groups with limits, or of nearly equal columns, are solved", {
  set.seed(4)
  x <- t(apply(matrix(rnorm(40 * 60), 40), 1, function(row) cumsum(cumsum(row))))
  y <- scale(x[, c(10, 30)]) + rnorm(80, sd = 0.1)
  smooth <- lasso_path(x, y, "mgaussian", lambda.min.ratio = 1e-5, nlambda = 30)
  expect_stationary(smooth, x, y, "mgaussian")
  limited <- lasso_path(x, y, "mgaussian", lower.limits = 0, nlambda = 20)
  expect_stationary(limited, x, y, "mgaussian", lower.limits = 0)
  expect_length(intersect(limited$work$engines, iterating), 0)
})
