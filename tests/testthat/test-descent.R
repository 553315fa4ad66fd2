descend <- function(x, y, steps, rate) {
  beta <- double(ncol(x))
  for (step in seq_len(steps)) beta <- beta + rate * crossprod(x, y - x %*% beta) / nrow(x)
  c(beta)
}

test_that("the closed form is the plain loop", {
  set.seed(1)
  designs <- list(matrix(rnorm(200), 25), matrix(rnorm(200), 8), conditioned_design(12, 20, 1e9))
  for (x in c(designs, list(conditioned_design(20, 12, 10, rank = 4)))) {
    y <- rnorm(nrow(x))
    largest <- max(svd(x)$d)^2 / nrow(x)
    expect_equal(gd_path(x, y)$rate, 1 / largest)
    for (rate in c(1e-9, 1, 1.9) / largest) {
      fit <- gd_path(x, y, c(0, 1, 200), rate)
      for (steps in c(0, 1, 7, 200)) {
        expect_lte(normwise_error(coef(fit, s = steps)[-1], descend(x, y, steps, rate)), 1e-10)
      }
      expect_equal(deviance(fit), unname(colSums(residuals(fit)^2)))
    }
  }
})

test_that("an intercept and scaling are those of the centred, scaled problem", {
  fit <- gd_path(mpg ~ wt + hp, mtcars, steps = 3, standardize = TRUE)
  x <- scale(mtcars[c("wt", "hp")]) * sqrt(32 / 31)
  expected <- mean(mtcars$mpg) + x %*% descend(x, mtcars$mpg - mean(mtcars$mpg), 3, fit$rate)
  expect_equal(plain(fitted(fit)), c(expected))
  expect_output(print(fit), "Gradient descent path")
})

test_that("descent converges to the minimum l2-norm fit", {
  set.seed(2)
  for (data in list(regression_data(10, 40), regression_data(40, 10))) {
    fit <- gd_path(data$x, data$y)
    limit <- c(0, plain(coef(min_norm(data$x, data$y, "l2"))))
    expect_coef(fit, limit, s = 1e15)
    expect_coef(fit, limit, s = max(fit$steps), tolerance = 1e-7)
  }
  expect_draws(fit)
})

test_that("a rate that diverges, and steps that are not whole, are refused", {
  expect_refused(gd_path(hadamard, hadamard_y, 5, rate = 2), "diverges at `rate` = 2")
  expect_refused(gd_path(hadamard, hadamard_y, 5, rate = 0), "`rate` must be above 0")
  expect_refused(gd_path(hadamard, hadamard_y, 2.5), "`steps` must be a whole number")
  expect_refused(coef(gd_path(hadamard, hadamard_y, 2), s = 0.5), "`s` must be a whole number")
  expect_refused(gd_loss(1, eigenvalues = c(1, 4), rate = 0.6), "below 0.5")
})

test_that("the loss has its reference values and formulas", {
  expected <- c(1, 0.4449167135, 0.1630633191, 0.006528202346)
  expect_equal(gd_loss(c(0, 10, 100, 1000), 1000), expected, tolerance = 1e-9)
  harmonic <- sum(1 / 1:1000)
  integral <- integrate(function(t) exp(-t) / t, 0.2, Inf, rel.tol = 1e-12)$value
  expect_equal(gd_loss(100, 1000, "integral"), integral / harmonic)
  expect_equal(gd_loss(100, 1000, "early"), (digamma(1) - log(0.2)) / harmonic)
  expect_equal(gd_loss(3000, 1000, "late"), exp(-6) / 6 / harmonic)
  exact <- gd_loss(5000, 1e6, rate = 0.5)
  expect_equal(gd_loss(5000, 1e6, "integral", rate = 0.5), exact, tolerance = 1e-4)
  expect_equal(gd_loss(0:2, 1), c(1, 0, 0))
})

test_that("the loss is that of descent from equal errors", {
  h <- c(3, 2, 0.4, 0.01, 0)
  x <- diag(sqrt(5 * h))
  fit <- gd_path(x, diag(x), c(0, 1, 5, 80), rate = 0.6)
  expect_equal(gd_loss(fit$steps, eigenvalues = h, rate = 0.6), 1 - fit$dev.ratio)
  expect_equal(gd_loss(5, eigenvalues = design_spectrum(x)), sum(h * (1 - h / 3)^10) / sum(h))
})

test_that("gd_steps() inverts gd_loss()", {
  steps <- c(1, 2.5, 40, 1e3, 1e5)
  for (method in c("exact", "integral", "late")) {
    expect_lt(max(abs(gd_steps(gd_loss(steps, 1000, method), 1000, method) / steps - 1)), 1e-10)
  }
  expect_equal(gd_steps(gd_loss(steps, 1e12, "early"), 1e12, "early"), steps)
  h <- 10^-(0:40)
  expect_equal(gd_steps(gd_loss(1e35, eigenvalues = h), eigenvalues = h), 1e35)
  expect_equal(gd_steps(c(2, 1, 0.99), 1000), c(0, 0, 1))
})

test_that("bad arguments of the loss are refused", {
  expect_refused(gd_loss(1), "one of `dim` and `eigenvalues`")
  expect_refused(gd_loss(-1, 5), "`steps` must be at least 0")
  expect_refused(gd_loss(1, eigenvalues = c(1, -1)), "`eigenvalues` must be at least 0")
  expect_refused(gd_loss(1, method = "late", eigenvalues = 1:2), "harmonic decay")
  expect_refused(gd_steps(0, 5), "`loss` must be above 0")
  expect_error(gd_loss(1, 1e15), class = "interpolasso_limit_error")
})
