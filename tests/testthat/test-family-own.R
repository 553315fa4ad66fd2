# Family objects that users write, or take from other packages.

x <- as.matrix(mtcars[c("wt", "qsec")])
y <- mtcars$carb

test_that("mgcv's extended families are refused", {
  for (class in c("extended.family", "general.family")) {
    family <- structure(unclass(gaussian()), class = c(class, "family"))
    expect_refused(lasso_path(x, y, family), "`family` is one of mgcv's")
  }
})

test_that("a family's functions must treat each value on its own", {
  exposure <- rep(1:2, 16)
  broken <- list(
    linkinv = function(eta) 1, mu.eta = function(eta) max(exp(eta), 1e-10),
    variance = function(mu) mu * 0 + max(mu), linkfun = function(mu) log(mu / exposure),
    dev.resids = function(y, mu, wt) sum(wt * (y - mu)^2)
  )
  for (name in names(broken)) {
    family <- replace(poisson(), name, broken[name])
    expect_refused(lasso_path(x, y, family), paste0("`", name, "` of `family` must return"))
  }
})

test_that("a fit whose certificate failed is never returned", {
  flat <- replace(poisson(), "linkinv", list(function(eta) rep(1, length(eta))))
  for (lambda in list(NULL, 0.01, 0)) {
    expect_error(lasso_path(x, y, flat, lambda = lambda), class = "interpolasso_error")
  }
  # Here the intercept drifts until the gradient's square overflows.
  set.seed(1)
  normal <- matrix(rnorm(450), 150)
  counts <- rpois(150, exp(normal[, 1] / 2))
  expect_error(lasso_path(normal, counts, flat), class = "interpolasso_convergence_error")
  input <- fit_input(x, y, intercept = TRUE, family = as_family("poisson"))
  fit <- lasso_path(x, y, "poisson", lambda = c(0.1, 1e-14))
  path <- stored_path(fit)
  path$kkt[2] <- 0.1
  expect_identical(check_certificate(path, input, fit$settings, TRUE), path)
  path$kkt[1] <- 0.1
  expect_error(
    check_certificate(path, input, fit$settings, TRUE), "lambda = 0.1 fails",
    class = "interpolasso_convergence_error"
  )
})

test_that("a fit keeps the variables that its family reads", {
  skip_if_not_installed("MASS")
  global <- globalenv()
  withr::defer(rm(list = c("test_theta", "test_shape", "test_box"), envir = global))
  family <- local(envir = global, {
    test_theta <- 2
    test_box <- list2env(list(scale = 1))
    test_shape <- function(depth = 1) if (depth > 0) test_shape(0) else test_theta * test_box$scale
    replace(poisson(), c("variance", "dev.resids"), list(
      function(mu) mu + mu^2 / test_shape(),
      function(y, mu, wt) MASS::negative.binomial(test_theta)$dev.resids(y, mu, wt)
    ))
  })
  fit <- lasso_path(x, y, family, lambda = 0.1)
  global$test_theta <- global$test_box$scale <- 0.1
  reference <- glm(y ~ x, MASS::negative.binomial(2), control = list(epsilon = 1e-14))
  expected <- unname(coef(reference))
  expect_equal(unname(coef(fit, s = 0)[, 1]), expected, tolerance = 1e-6)
  elsewhere <- in_new_process(function(fit) unname(coef(fit, s = 0)[, 1]), fit)
  expect_equal(elsewhere, expected, tolerance = 1e-6)
})

test_that("quasi() with a squared variance takes zeros, as in glm()", {
  family <- quasi("log", "mu^2")
  reference <- glm(y - 1 ~ x, family, control = list(epsilon = 1e-14, maxit = 200))
  fit <- lasso_path(x, y - 1, family)
  expect_equal(unname(coef(fit, s = 0)[, 1]), unname(coef(reference)), tolerance = 1e-6)
  expect_equal(deviance(fit, s = 0), deviance(reference), tolerance = 1e-6)
  later <- add_rows(lasso_path(x[y > 1, ], y[y > 1] - 1, family), x[y == 1, ], y[y == 1] - 1)
  expect_equal(coef(later, s = 0), coef(fit, s = 0), tolerance = 1e-6)
  expect_refused(lasso_path(x, y - 2, family), "at least 0")
})
