# Every family's path against the optimality conditions, glm(), coxph() and converged glmnet.

problems <- withr::with_seed(1, family_problems())

test_that("the oracle tells a wrong solution from a right one", {
  right <- list(a0 = 10, beta = cbind(c(2, 1, 0)))
  expect_lt(oracle_violation(right, 1, hadamard, hadamard_y), 1e-12)
  expect_equal(oracle_violation(right, 0.8, hadamard, hadamard_y), 0.25)
  expect_gt(oracle_violation(right, 1, hadamard, hadamard_y, group = c(1, 2, 1)), 0.1)
})

for (name in names(problems)) {
  test_that(paste("the path is optimal, on its grid and off it:", name), {
    problem <- problems[[name]]
    fit <- fit_problem(problem, nlambda = 12)
    expect_length(fit$lambda, 12)
    expect_identical(fit$df[1], 0L)
    expect_gt(sum(all_coefficients(fit, s = 0.999 * fit$lambda[1]) != 0), length(fit$a0) / 12)
    expect_lte(max(fit$kkt), 1e-8)
    do.call(expect_stationary, c(list(fit), problem))
    do.call(expect_stationary, c(list(fit), problem, list(s = c(0.013, 5, 0, 0.07))))
    expect_equal(deviance(fit, s = fit$lambda), deviance(fit))
  })

  test_that(paste("the path is optimal under any options:", name), {
    set.seed(2)
    for (trial in 1:6) {
      options <- random_options(60, 6)
      count <- predictors_of(problems[[name]])
      if (!is.null(options$offset)) options$offset <- drop(matrix(rnorm(60 * count) / 2, 60))
      if (trial > 3) {
        options$group <- c("b", "a", "b", "c", "a", "b")
        if (!is.null(options$penalty.factor)) options$penalty.factor <- c(2, 0, 2, 1, 0, Inf)
      }
      problem <- c(problems[[name]], options)
      do.call(expect_stationary, c(list(fit_problem(problem, nlambda = 6)), problem))
    }
  })
}

test_that("wide and sparse designs are optimal", {
  for (problem in withr::with_seed(3, family_problems(30, 50))) {
    problem$x[abs(problem$x) < 0.6] <- 0
    fit <- fit_problem(problem, nlambda = 8)
    do.call(expect_stationary, c(list(fit), problem))
    problem$x <- Matrix::Matrix(problem$x, sparse = TRUE)
    expect_equal(deviance(fit_problem(problem, nlambda = 8)), deviance(fit), tolerance = 1e-6)
  }
})

test_that("lambda = 0 is glm(), with its residuals, in C++ and in R", {
  skip_if_not_installed("MASS")
  set.seed(4)
  data <- data.frame(a = runif(80), g = gl(4, 20), w = rep(1:2, 40), o = runif(80) / 10)
  data$count <- rpois(80, 4 + 3 * data$a)
  data$size <- rgamma(80, 20) * (1 + data$a) / 20
  data$hit <- rbinom(80, 9, 0.2 + 0.2 * data$a)
  cases <- list(
    "cbind(hit, 9 - hit)" = list(
      binomial(), binomial("probit"), binomial("cloglog"), binomial("cauchit"), quasibinomial("log")
    ),
    count = list(
      poisson(), poisson("sqrt"), quasipoisson("identity"), MASS::negative.binomial(3),
      quasi(power(1 / 3), "mu")
    ),
    size = list(gaussian(), gaussian("log"), Gamma(), Gamma("log"), inverse.gaussian())
  )
  for (response in names(cases)) {
    formula <- as.formula(paste(response, "~ a + g + offset(o)"))
    for (family in cases[[response]]) {
      # With some links glm() finds no valid start by itself.
      start <- c(family$linkfun(mean(data[[response]] %||% 0.3)), 0, 0, 0, 0)
      reference <- glm(formula, family, data, w, start = start, epsilon = 1e-15, maxit = 200)
      for (given in list(family, own_family(family))) {
        fit <- lasso_path(formula, data, given, weights = w, lambda = 0)
        expect_identical(is.null(fit$family$own), identical(given, family))
        expect_coef(fit, unname(coef(reference)), tolerance = 1e-6)
        expect_equal(deviance(fit), deviance(reference))
        expect_equal(fit$nulldev, reference$null.deviance)
        means <- predict(fit, data, type = "response")
        expect_equal(means[, 1], fitted(reference), tolerance = 1e-6)
        for (type in c("response", "pearson", "deviance")) {
          expect_equal(
            residuals(fit, type = type)[, 1], residuals(reference, type),
            tolerance = 1e-6
          )
        }
      }
    }
  }
})

test_that("named families have the residuals of their objects", {
  for (name in c("binomial", "poisson")) {
    problem <- problems[[name]]
    fits <- lapply(list(name, get(name)), lasso_path, x = problem$x, y = problem$y)
    for (type in c("response", "pearson", "deviance")) {
      expect_equal(residuals(fits[[1]], type = type), residuals(fits[[2]], type = type))
    }
  }
  fit <- fit_problem(problems$huber, nlambda = 4)
  expect_equal(unname(colSums(residuals(fit, type = "deviance")^2)), deviance(fit))
})

test_that("lambda = 0 is coxph(), with strata, weights and missing values", {
  skip_if_not_installed("survival")
  scope <- asNamespace("survival")
  lung <- transform(survival::lung, w = 1 + age %% 3, entry = time * (age %% 4) / 8)
  formulas <- c(
    "Surv(time, status) ~ age + factor(sex) + wt.loss",
    "Surv(time %/% 30, status) ~ age + strata(sex) + offset(ph.karno / 100)",
    "Surv(entry, time, status) ~ age * wt.loss + strata(sex, ph.ecog > 0)"
  )
  for (formula in lapply(formulas, as.formula, env = scope)) {
    for (ties in c("efron", "breslow")) {
      reference <- survival::coxph(
        formula, lung,
        weights = w, ties = ties, na.action = na.exclude, eps = 1e-11, toler.chol = 1e-13
      )
      fit <- lasso_path(
        formula, lung, "cox",
        weights = w, cox.ties = ties, na.action = na.exclude, lambda = 0
      )
      expect_equal(coef(fit)[, 1], unname(coef(reference)), tolerance = 1e-6, ignore_attr = TRUE)
      expect_equal(fit$nulldev - deviance(fit), 2 * diff(reference$loglik))
      expect_equal(residuals(fit)[, 1], residuals(reference), tolerance = 1e-6)
      expect_equal(
        residuals(fit, type = "deviance")[, 1], residuals(reference, "deviance", weighted = FALSE),
        tolerance = 1e-6
      )
    }
  }
})

expect_same_predictions <- function(fit, peer, x) {
  at <- function(object, type) predict(object, x, s = object$lambda[3:4], type = type)
  for (type in c("link", "response", if (!is.null(fit$classnames)) "class")) {
    testthat::expect_equal(unname(at(fit, type)), unname(at(peer, type)), tolerance = 1e-5)
  }
  expected <- unname(unlist(at(peer, "nonzero")))
  # Where predictors share their columns, glmnet 4 counts the intercept among them.
  if (joins_predictors(fit_family(fit)) && utils::packageVersion("glmnet") < "5.0") {
    expected <- expected[expected > 1] - 1L
  }
  testthat::expect_equal(unname(unlist(at(fit, "nonzero"))), expected)
}

test_that("grids, fields, shapes and predictions are converged glmnet's", {
  skip_if_not_installed("glmnet")
  kinds <- c("binomial", "poisson", "multinomial", "grouped", "mgaussian", "standardised")
  for (problem in problems[c(kinds, "breslow")]) {
    for (options in list(list(), list(alpha = 0.5, weights = rep(1:3, 20)))) {
      arguments <- c(problem, options, list(nlambda = 5, lambda.min.ratio = 0.05))
      fit <- do.call(lasso_path, arguments)
      if (utils::packageVersion("glmnet") < "5.0") arguments$cox.ties <- NULL
      peer <- do.call(converged, c(list(glmnet::glmnet), arguments, thresh = 1e-18))
      for (field in c("lambda", "a0", "dim", "dev.ratio", "nulldev", "classnames", "grouped")) {
        expect_equal(fit[[field]], peer[[field]], tolerance = 1e-5, label = field)
      }
      expect_equal(fit$df[-1], peer$df[-1])
      expect_equal(fit[["dfmat"]][, -1], peer[["dfmat"]][, -1])
      dense <- function(beta) if (is.list(beta)) lapply(beta, as.matrix) else as.matrix(beta)
      expect_equal(dense(fit$beta), dense(peer$beta), tolerance = 1e-5)
      expect_same_predictions(fit, peer, problem$x[1:7, ])
    }
  }
})

test_that("threads change no result", {
  for (problem in withr::with_seed(5, family_problems(150, 200))[c("binomial", "grouped", "own")]) {
    fit <- function(threads) fit_problem(problem, nlambda = 10, dfmax = 40, threads = threads)
    expect_equal(all_coefficients(fit(2)), all_coefficients(fit(1)), tolerance = 1e-7)
  }
})
