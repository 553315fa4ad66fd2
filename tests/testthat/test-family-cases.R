# Inputs that other solvers get wrong, with answers in closed form or from glm() and coxph().

expect_near <- function(fit, expected, ...) expect_coef(fit, expected, ..., tolerance = 1e-6)

test_that("separable classes have a path, and no end", {
  x <- rep(c(-1, 1), each = 10)
  lambda <- c(0.4, 0.1, 1e-3, 1e-6)
  fit <- lasso_path(x, x > 0, "binomial", lambda = lambda)
  expect_equal(plain(fit$beta), qlogis(1 - lambda), tolerance = 1e-7)
  expect_length(lasso_path(x, x > 0, "binomial")$lambda, 100)
  expect_refused(coef(fit, s = 0), "max_margin()")
  expect_refused(lasso_path(x, x > 0, "binomial", lambda = 0), "max_margin()")
  expect_refused(lasso_path(cbind(x, 1:2), x > 0, "binomial", penalty.factor = 0:1), "separa")
})

test_that("rare classes are fitted", {
  x <- rep(c(-1, 1), each = 5)
  expect_near(lasso_path(x, c(rep(0, 9), 1), "binomial", lambda = 0.05), c(-2.33952, 0.604919))
  x <- c(rep(0, 999), 1)
  expect_near(lasso_path(x, replace(x, 1:2, 1), "binomial", lambda = 1e-3), c(-6.195892, 9.618153))
})

test_that("an unused level is dropped", {
  rows <- iris[51:150, ]
  expected <- c(-13.04603, 1.902375, 0.4046594)
  for (family in list("binomial", binomial())) {
    expect_near(lasso_path(rows[1:2], rows$Species, family, lambda = 0), expected)
    fit <- lasso_path(Species ~ Sepal.Length + Sepal.Width, rows, family, lambda = 0)
    expect_near(fit, expected)
    expect_identical(fit$classnames, c("versicolor", "virginica"))
  }
  expect_named(coef(lasso_path(rows[1:2], rows$Species, "multinomial")), fit$classnames)
})

test_that("Poisson fits survive overshooting steps, offsets and zero counts", {
  x <- cbind(rep(1:0, 5), rep(1:2, 5))
  fit <- lasso_path(x, rep(c(1000, 3000), 5), "poisson", intercept = FALSE, lambda = 0)
  expect_near(fit, c(0, 2.904571, 4.003184))
  x <- c(-1, -1, 1, 1)
  fit <- lasso_path(x, c(1, 3, 10, 30), "poisson", offset = log(c(1, 3, 2, 6) * 100), lambda = 0)
  expect_near(fit, c(-3.800451, 0.804719))
  expect_equal(fit$nulldev, 14.41813, tolerance = 1e-6)
  fit <- lasso_path(x, c(0, 0, 4, 6), "poisson", lambda = 0.1)
  expect_near(fit, c(-0.356675, 1.945910))
  expect_error(coef(fit, s = 0), class = "interpolasso_input_error")
})

test_that("two columns of counts follow glmnet for a name, and glm() for an object", {
  x <- c(-1, -1, 1, 1)
  y <- cbind(c(8, 6, 3, 1), c(2, 4, 7, 9))
  fit <- lasso_path(x, y, "binomial", lambda = 0)
  expect_equal(fit$beta[1], 1.116796, tolerance = 1e-6)
  expect_equal(deviance(fit), 2.263442, tolerance = 1e-6)
  expect_near(lasso_path(x, y, binomial, lambda = 0), -plain(coef(fit)))
})

test_that("Cox's model handles ties, late events and late entry", {
  skip_if_not_installed("survival")
  x <- c(1, 1, 1, 0, 1, 0, 0, 0)
  for (shift in 0:1) {
    y <- survival::Surv(c(1, 1, 1, 1, 2, 2, 3, 3) - shift, rep(1, 8))
    expect_near(lasso_path(x, y, "cox", lambda = 0), 1.373630)
    expect_near(lasso_path(x, y, "cox", lambda = 0, cox.ties = "breslow"), 1.098612)
  }
  y <- survival::Surv(1:8, 1:8 > 6)
  expect_near(lasso_path(c(3, 1, 4, 1, 5, 2, 6, 5), y, "cox", lambda = 0.01), 1.783472)
  y <- survival::Surv(c(0, 0, 1, 2, 0, 3, 1, 4), 2:9, c(1, 1, 1, 0, 1, 1, 1, 0))
  expect_near(lasso_path(c(1, 0, 1, 0, 1, 0, 0, 1), y, "cox", lambda = 0), 0.1839346)
})

test_that("steps stay in a family's valid range", {
  y <- c(9, 4, 1, 0.2, 0.1, 0.1)
  for (family in list(Gamma("identity"), own_family(Gamma("identity")))) {
    expect_coef(lasso_path(1:6, y, family, lambda = 0), c(4.04986, -0.660109), tolerance = 1e-5)
  }
})

test_that("the default grid ends, with a warning, where a mean reaches the edge of its range", {
  y <- c(9, 6, 3, 1, 0, 0)
  for (family in list(poisson("identity"), own_family(poisson("identity")))) {
    expect_warning(fit <- lasso_path(1:6, y, family), class = "interpolasso_edge_warning")
    expect_lt(length(fit$lambda), 100)
    expect_stationary(fit, 1:6, y, family)
    expect_silent(lasso_path(1:6, y, family, lambda = fit$lambda))
    expect_refused(coef(fit, s = min(fit$lambda) / 2), "valid")
  }
})

test_that("a relaxed fit is refitted off its grid, wherever it was made", {
  inside <- function(a, b) lasso_path(rbind(a, a), c(b, b), relax = TRUE)
  expect_coef(inside(hadamard, hadamard_y), c(10, 3, 2, 0), s = 1.95, gamma = 0)
})

test_that("a group's columns may lie apart", {
  fit <- lasso_path(hadamard, hadamard_y, group = c(1, 2, 1), lambda = 1)
  expect_near(fit, c(10, 1.605028, 1, 0.267505))
})
