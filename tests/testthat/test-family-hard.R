test_that("the families' cases that once failed pass the audit", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  # Each has the arguments of lasso_path(), with the family as a call, and the audit's seed.
  cases <- readRDS(test_path("fixtures", "family-regressions.rds"))
  for (name in names(cases)) {
    problem <- cases[[name]]$problem
    problem$family <- eval(problem$family)
    faults <- family_faults(cases[[name]]$seed, problem = problem)
    expect_identical(faults, character(), label = name)
  }
})

test_that("dependent columns at lambda = 0 keep small coefficients, and give their rank", {
  withr::local_seed(2)
  for (problem in family_problems(80, 4)[c("binomial", "poisson", "multinomial", "efron")]) {
    dummies <- diag(3)[rep_len(1:3, 80), ]
    problem$x <- cbind(problem$x, dummies[, -1])
    regular <- fit_problem(problem, lambda = 0)
    problem$x <- cbind(problem$x, dummies[, 1], 2 * problem$x[, 1])
    fit <- fit_problem(problem, lambda = 0)
    expect_equal(deviance(fit), deviance(regular))
    expect_identical(fit$rank, 6L)
    expect_lt(max(abs(all_coefficients(fit))), 3 * max(abs(all_coefficients(regular))))
  }
})

test_that("an automatic grid goes without a lambda = 0 that has no solution", {
  x <- rep(c(-1, 1), each = 10)
  expect_warning(
    fit <- lasso_path(x, x > 0, "binomial", nlambda = 10, lambda.min.ratio = 0),
    class = "interpolasso_separation_warning"
  )
  expect_length(fit$lambda, 9)
  expect_refused(coef(fit, s = 0), "no maximum")
})

test_that("a fit inside the valid range is found where larger penalties reach its edge", {
  withr::local_seed(15)
  fits <- 0
  for (draw in 1:20) {
    x <- matrix(rbinom(20 * 12, 1, 0.5), 20)
    y <- rpois(20, exp(0.3 + x[, 1] / 2))
    # With no count of 0 the loss is its own barrier, and its minimum is all but the same.
    inside <- lasso_path(x, y + 1e-10, poisson("sqrt"), lambda = 0)
    if (min(predict(inside, x)) < 1e-3) {
      expect_refused(lasso_path(x, y, poisson("sqrt"), lambda = 0), "valid range")
    } else {
      fits <- fits + 1
      fit <- lasso_path(x, y, poisson("sqrt"), lambda = 0)
      expect_equal(predict(fit, x), predict(inside, x), tolerance = 1e-6)
    }
  }
  expect_gt(fits, 0)
})
