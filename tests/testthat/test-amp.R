# The theory's model, with a tenth of the coefficients equal to 4.
amp_data <- function(n, p, sigma = 1) {
  x <- matrix(rnorm(n * p, sd = 1 / sqrt(n)), n)
  theta <- rep(c(4, 0), c(p / 10, p - p / 10))
  list(x = x, y = drop(x %*% theta) + sigma * rnorm(n), theta = theta, n = n)
}

raw_amp <- function(d, lambda, ...) {
  amp(d$x, d$y, lambda / nrow(d$x), standardize = FALSE, intercept = FALSE, ...)
}

amp_kkt <- function(fit, x, y) {
  residual <- drop(y - fit$a0 - x %*% fit$beta)
  spread <- if (fit$standardize) sqrt(colMeans(sweep(x, 2, colMeans(x))^2)) else 1
  if (fit$intercept) x <- sweep(x, 2, colMeans(x))
  pull <- drop(crossprod(x, residual)) / (nrow(x) * spread * fit$lambda)
  errors <- ifelse(fit$beta == 0, abs(pull) - 1, abs(pull - sign(fit$beta)))
  max(errors, if (fit$intercept) abs(mean(residual)) / fit$lambda, 0)
}

test_that("AMP and VAMP reach the Lasso alone, for any shape and scaling", {
  set.seed(1)
  for (p in c(100, 400, 4000)) {
    d <- amp_data(200, p)
    x <- sweep(d$x, 2, runif(p, 0.8, 1.2), "*")
    for (method in c("amp", "vamp")) {
      for (plain in c(FALSE, TRUE)) {
        top <- lasso_path(x, d$y, nlambda = 1, standardize = plain, intercept = plain)
        lambda <- 0.3 * top$lambda
        fit <- amp(x, d$y, lambda, method, finish = FALSE, standardize = plain, intercept = plain)
        expect_true(fit$converged)
        expect_identical(fit$solver, method)
        expect_lt(amp_kkt(fit, x, d$y), 1.01e-8)
        expect_lt(abs(fit$kkt - amp_kkt(fit, x, d$y)), 1e-12)
      }
    }
  }
})

test_that("the iterates are those of the plain recursion", {
  set.seed(2)
  d <- amp_data(300, 600)
  d$x <- sweep(d$x, 2, sqrt(colSums(d$x^2)), "/")
  prior <- prior_sparse(0.1, 4)
  steps <- 25
  fit <- raw_amp(d, 1, finish = FALSE, maxit = steps, prior = prior, truth = d$theta)
  theory <- state_evolution_steps(prior, 0.5, 1, 1, steps)
  thresholds <- state_evolution(prior, 0.5, 1, 1)$alpha * theory$tau
  theta <- numeric(600)
  z <- d$y
  risks <- numeric(steps)
  for (t in seq_len(steps)) {
    u <- theta + drop(crossprod(d$x, z))
    theta <- sign(u) * pmax(abs(u) - thresholds[t], 0)
    z <- d$y - drop(d$x %*% theta) + z * sum(theta != 0) / d$n
    risks[t] <- sum((theta - d$theta)^2) / d$n
  }
  expect_equal(unname(coef(fit)), theta)
  expect_equal(fit$trace$excess_risk, risks)
  expect_equal(fit$trace$predicted_excess, theory$risk[-1] - 1)
  expect_equal(fit$trace$kkt[steps], amp_kkt(fit, d$x, d$y))
  expect_false(fit$converged)
})

test_that("the risk follows state evolution under either rule and any scaling of x", {
  set.seed(3)
  d <- amp_data(1500, 3000)
  prior <- prior_sparse(0.1, 4)
  for (thresholds in c("theory", "data")) {
    fit <- raw_amp(d, 1, finish = FALSE, prior = prior, truth = d$theta, thresholds = thresholds)
    expect_true(fit$converged)
    expect_lt(max(abs(fit$trace$excess_risk / fit$trace$predicted_excess - 1)), 0.15)
  }
  expect_warning(descent <- raw_amp(d, 0, finish = FALSE, prior = prior, truth = d$theta))
  end <- utils::tail(descent$trace, 1)
  expect_equal(1 + end$predicted_excess, state_evolution(prior, 0.5)$risk, tolerance = 0.03)
  expect_equal(end$excess_risk, end$predicted_excess, tolerance = 0.15)
  scaled <- amp(d$x * 50, d$y, 1 / sqrt(d$n),
    finish = FALSE, maxit = 20, prior = prior_sparse(0.1, 4 / 50), truth = d$theta / 50
  )
  expected <- state_evolution_steps(prior, 0.5, 1, 1, 20)$risk[-1] - 1
  expect_equal(scaled$trace$predicted_excess, expected, tolerance = 0.01)
  expect_equal(scaled$trace$excess_risk, expected, tolerance = 0.15)
})

test_that("epochs approach the interpolator, and the finish reaches it", {
  set.seed(4)
  d <- amp_data(200, 400)
  exact <- coef(min_norm(d$x, d$y))
  expect_equal(coef(raw_amp(d, 0)), exact)
  expect_equal(coef(raw_amp(d, 1e-200, prior = prior_sparse(0.1, 4))), exact)
  expect_identical(raw_amp(d, 0)$solver, c("amp", "exact"))
  expect_warning(alone <- raw_amp(d, 0, finish = FALSE), "not converged")
  expect_lt(sum((coef(alone) - exact)^2), 0.02 * sum(exact^2))
  longer <- raw_amp(d, 0, finish = FALSE, schedule = 2^-(0:9) / 200, epoch_length = 200)
  expect_lt(sum((coef(longer) - exact)^2), 0.002 * sum(exact^2))
  own <- raw_amp(d, 0, finish = FALSE, schedule = c(2, 1, 0.5) / 200, epoch_length = 4)
  expect_equal(own$trace$lambda, rep(c(2, 1, 0.5) / 200, each = 4))
  slowly <- function(k) 1 / max(log(k), 1) / 200
  paper <- raw_amp(d, 0, finish = FALSE, schedule = slowly, maxit = 90)
  expect_equal(paper$trace$lambda[90], 1 / log(5) / 200)
  cut <- raw_amp(d, 1, finish = FALSE, schedule = c(2, 0.5) / 200)
  expect_equal(unique(cut$trace$lambda), c(2, 1) / 200)
  expect_true(cut$converged)
})

test_that("AMP alone recovers a noiseless signal, and least squares", {
  set.seed(5)
  d <- amp_data(300, 600, sigma = 0)
  fit <- raw_amp(d, 0, finish = FALSE)
  expect_true(fit$converged)
  expect_equal(unname(coef(fit)), d$theta, tolerance = 1e-6)
  d <- amp_data(300, 50)
  expect_equal(unname(coef(raw_amp(d, 0, finish = FALSE))), qr.solve(d$x, d$y), tolerance = 1e-6)
})

test_that("uncentred columns give the Lasso, or an error where only AMP may run", {
  set.seed(6)
  d <- list(x = matrix(rnorm(800, 1), 20) / sqrt(20), y = rnorm(20, 2))
  fit <- raw_amp(d, 0.3)
  expect_lt(amp_kkt(fit, d$x, d$y), 1.01e-8)
  expect_identical(fit$solver[1:2], c("amp", "vamp"))
  expect_error(
    raw_amp(d, 0.3, finish = FALSE), "diverged",
    class = "interpolasso_convergence_error"
  )
})

test_that("spectra give the Lasso at any lambda", {
  skip_if_not_installed("pls")
  x <- unclass(pls::gasoline$NIR)
  y <- pls::gasoline$octane
  for (lambda in c(0.5, 0.01, 1e-4)) expect_lt(amp_kkt(amp(x, y, lambda), x, y), 1.01e-8)
  fit <- amp(x, y, 0, standardize = FALSE)
  expect_equal(c(fit$df, sum(abs(fit$beta))), c(59, 2139.117835))
  expect_output(print(fit), "then the exact solver")
})

test_that("formulas, sparse matrices and threads give the same fit", {
  set.seed(8)
  d <- amp_data(300, 600)
  d$x[abs(d$x) < 0.07] <- 0
  expected <- coef(amp(d$x, d$y, 0.05, finish = FALSE))
  expect_equal(coef(amp(as_sparse(d$x), d$y, 0.05, finish = FALSE)), expected)
  expect_equal(coef(amp(d$x, d$y, 0.05, finish = FALSE, threads = 2)), expected)
  fit <- amp(mpg ~ ., mtcars, lambda = 0.5)
  exact <- lasso_path(mpg ~ ., mtcars, lambda = 0.5)
  expect_equal(predict(fit, mtcars[1:3, ]), predict(exact, mtcars[1:3, ])[, 1], tolerance = 1e-7)
})

test_that("bad arguments are refused by name", {
  x <- diag(3)
  expect_refused(amp(x, 1:3), "`lambda` is missing")
  expect_refused(amp(x, 1:3, -1), "`lambda`")
  expect_refused(amp(x, 1:3, c(1, 2)), "`lambda`")
  expect_refused(amp(x, 1:3, 0, schedule = c(1, 0.5, 2)), "at epoch 3")
  expect_refused(amp(x, 1:3, 0, schedule = c(1, -1)), "`schedule`")
  expect_refused(amp(x, 1:3, 0, schedule = 0), "`schedule`")
  expect_refused(amp(x, 1:3, 0, schedule = function(k) "a"), "`schedule")
  expect_refused(amp(x, 1:3, 1, prior = 0.1), "`prior`")
  expect_refused(amp(x, 1:3, 1, truth = 1:2), "`truth` has 2 values")
  expect_refused(amp(x, 1:3, 1, damping = 0.5), "`damping`")
})

test_that("traces plot", {
  withr::local_pdf(NULL)
  set.seed(9)
  d <- amp_data(50, 100)
  fit <- raw_amp(d, 1, prior = prior_sparse(0.1, 4), truth = d$theta)
  expect_silent(plot(fit))
  expect_silent(plot(raw_amp(d, 1, prior = prior_sparse(0.1, 4))))
  expect_silent(plot(raw_amp(d, 100), what = c("kkt", "df")))
  expect_refused(plot(raw_amp(d, 1), what = "risk"), "`truth`")
  skip_if_not_installed("ggplot2")
  expect_silent(print(ggplot2::autoplot(fit, what = c("risk", "kkt"))))
})

test_that("estimate_risk() tracks the true risk", {
  set.seed(10)
  ratios <- replicate(10, {
    d <- amp_data(500, 1000)
    fit <- lasso_path(d$x, d$y, c(4, 2, 1, 0.6) / 500, standardize = FALSE, intercept = FALSE)
    estimate_risk(fit)$risk / (1 + colSums((as.matrix(fit$beta) - d$theta)^2) / 500)
  })
  expect_lt(max(abs(rowMeans(ratios) - 1)), 0.06)
})

test_that("estimate_risk() counts the intercept, weights and limits, and knows its range", {
  set.seed(11)
  d <- amp_data(40, 80)
  fit <- lasso_path(d$x, d$y, lambda.min.ratio = 0, nlambda = 20)
  df <- fit$df + 1
  expected <- ifelse(df > 32, NA, colMeans(residuals(fit)^2) / (1 - df / 40)^2)
  estimate <- estimate_risk(fit)
  expect_named(estimate, c("lambda", "risk"))
  expect_equal(estimate$risk, unname(expected))
  expect_true(anyNA(expected))
  expect_equal(estimate_risk(amp(d$x, d$y, fit$lambda[3]))$risk, estimate$risk[3], tolerance = 1e-6)
  padded <- lasso_path(rbind(d$x, 1), c(d$y, 9), fit$lambda, weights = c(rep(2, 40), 0))
  expect_equal(estimate_risk(padded), estimate)
  held <- lasso_path(d$x[, 1:2], d$y, 0, lower.limits = -1e-3, upper.limits = 1e-3)
  expect_equal(estimate_risk(held)$risk, mean(residuals(held)^2) / (1 - 1 / 40)^2)
  expect_refused(estimate_risk(lasso_path(d$x, d$y, alpha = 0.5)), "`alpha`")
  expect_refused(estimate_risk(1), "`fit`")
  withr::local_pdf(NULL)
  expect_silent(plot(estimate))
})
