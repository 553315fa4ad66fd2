# New rows are read as the fit's first rows were, whatever they hold and however they are stored.

test_that("binomial() matches new classes by their labels", {
  data <- transform(mtcars, y = factor(am, c(1, 0)))
  expected <- coef(glm(y ~ wt, binomial, rbind(data, data)))
  for (family in list("binomial", binomial(), replace(own_family(binomial()), "family", "mine"))) {
    fit <- lasso_path(y ~ wt, data, family = family, lambda = 0)
    for (new in list(transform(data, y = am), transform(data, y = am == 1))) {
      expect_equal(coef(add_rows(fit, data = new))[, 1], expected, tolerance = 1e-6)
      expect_equal(assess(fit, newdata = new), assess(fit))
    }
    expect_refused(add_rows(fit, data = transform(data, y = 0.5)), "has not seen")
  }
  counts <- cbind(yes = mtcars$carb, no = mtcars$gear)
  fit <- lasso_path(mtcars["wt"], counts, binomial, lambda = 0)
  expect_equal(assess(fit, mtcars["wt"], counts[, 2:1]), assess(fit))
})

skip_if_not_installed("survival")
Surv <- survival::Surv # nolint: object_name_linter. Formulas look it up by this name.
strata <- survival::strata

expect_coxph <- function(fit, formula, data) {
  expected <- coef(survival::coxph(formula, data))
  testthat::expect_equal(plain(coef(fit, s = 0)), expected, tolerance = 1e-6, ignore_attr = TRUE)
}

test_that("a status coded 1 and 2 keeps its meaning in rows that are all censored", {
  lung <- survival::lung
  censored <- lung[lung$status == 1, ]
  formulas <- c(
    Surv(time, status) ~ age + sex, survival::Surv(event = status, time) ~ age + sex,
    Surv(time / 2, time, status) ~ age + sex
  )
  for (formula in formulas) {
    fit <- lasso_path(formula, lung, family = "cox", lambda = 0)
    expect_coxph(add_rows(fit, data = censored), formula, rbind(lung, censored))
    expect_identical(assess(fit, newdata = censored)$C, NA_real_)
    expect_equal(assess(fit, newdata = transform(lung, status = status == 2)), assess(fit))
    expect_refused(add_rows(fit, data = transform(lung, status = status - 1)), "has the value 0")
  }
  fit <- lasso_path(formulas[[1]], censored, family = "cox", lambda = 0)
  expect_refused(add_rows(fit, data = lung), "`status` has the value 2")
  skip_if_not_installed("glmnet")
  fit <- lasso_path(glmnet::stratifySurv(Surv(time, status), sex) ~ age, lung, "cox", lambda = 0)
  longer <- add_rows(fit, data = censored)
  expect_coxph(longer, Surv(time, status) ~ age + strata(sex), rbind(lung, censored))
})

test_that("times that differ by rounding are tied as in coxph", {
  data <- transform(survival::veteran, exact = ceiling(time / 30) / 10, entry = age + 0.1 * karno)
  data <- transform(data, time = (entry + exact) - entry, start = (entry + 0.1) - entry)
  expect_gt(length(unique(data$time)), length(unique(data$exact)))
  formula <- Surv(time, status) ~ karno + age
  fit <- lasso_path(formula, data, family = "cox", lambda = 1e-4, relax = TRUE)
  reference <- survival::coxph(formula, data, model = TRUE)
  expect_coxph(fit, formula, data)
  expect_equal(coef(fit, gamma = 0)[, 1], coef(reference), tolerance = 1e-6)
  expect_coxph(add_rows(drop_rows(fit, 1:60), data = data[1:60, ]), formula, data)
  expect_equal(assess(fit, newdata = data, s = 0)$C, reference$concordance[["concordance"]])
  expect_equal(residuals(fit, s = 0)[, 1], residuals(reference), tolerance = 1e-6)
  expect_equal(survival::survfit(fit, s = 0)$surv, survival::survfit(reference)$surv)
  cv <- function(formula) {
    cv_lasso(formula, data, family = "cox", foldid = rep_len(1:3, 137), lambda = c(0.1, 0.01))$cvm
  }
  expect_equal(cv(formula), cv(Surv(exact, status) ~ karno + age))

  spells <- Surv(start * (age > 60), time, status) ~ karno + age
  long <- data[data$exact > 0.1 | data$age <= 60, ]
  expect_coxph(lasso_path(spells, long, family = "cox", lambda = 0), spells, long)
  instant <- cbind(start = c(0.3, 0, 0), stop = c(0.1 + 0.2, 1, 2), status = 1)
  expect_refused(lasso_path(cbind(1:3), instant, "cox"), "Row 1 of `y` starts and stops")
})

test_that("Cox's fit depends only on the order of the times", {
  set.seed(1)
  x <- matrix(rnorm(400), 200)
  time <- rexp(200, exp(6 * x[, 1]))
  slopes <- function(time) {
    as.vector(coef(lasso_path(x, cbind(time, status = 1), "cox", lambda = 0)))
  }
  truth <- unname(coef(survival::coxph(survival::Surv(rank(time)) ~ x)))
  for (same in list(time, time * 1e-12, rank(time) + 1.7e9)) {
    expect_equal(slopes(same), truth, tolerance = 1e-6)
  }
  whole <- rank(time) %/% 10
  expect_equal(slopes(replace(whole, which.min(whole), 0.1 + 0.2 - 0.3)), slopes(whole))
})

test_that("a stratum is the same as an integer, a double or text", {
  data <- transform(survival::veteran, site = as.integer(trt) * 100000L)
  formula <- Surv(time, status) ~ karno + strata(site)
  first <- seq_len(137) %% 2 == 0
  fit <- lasso_path(formula, data[first, ], family = "cox", lambda = 0)
  for (convert in c(as.double, as.character, factor)) {
    new <- transform(data[!first, ], site = convert(site))
    expect_coxph(add_rows(fit, data = new), formula, data)
    expect_equal(
      survival::survfit(fit, newdata = new[1, ])$surv,
      survival::survfit(fit, newdata = data[1, ])$surv
    )
  }
  y <- structure(Surv(data$time, data$status), strata = data$site)
  fit <- lasso_path(data["karno"], y, "cox", lambda = 0)
  expect_equal(assess(fit, data["karno"], structure(y, strata = data$site + 0)), assess(fit))
  expect_length(add_rows(fit, data["karno"], structure(y, strata = data$site + 0))$family$strata, 2)
})
