# How a family is named, and how it reads or refuses a response.

problems <- withr::with_seed(1, family_problems())
x <- problems$binomial$x
at <- function(y, family, ...) all_coefficients(lasso_path(x, y, family, lambda = 0.02, ...))

test_that("the family may be the third argument, and the call names it", {
  y <- problems$binomial$y
  expected <- coef(lasso_path(x, y, family = "binomial", lambda = 0.1))
  forward <- function(...) lasso_path(...)
  fits <- list(
    lasso_path(x, y, "binomial", lambda = 0.1), lasso_path(x, y, binomial, lambda = 0.1),
    lasso_path(x, y, lambda = 0.1, nlambda = 3, alpha = 1, binomial()),
    lasso_path(y ~ ., data.frame(x, y), "binom", lambda = 0.1),
    lasso_path(x, y, "quasibinomial", lambda = 0.1)
  )
  for (fit in fits) {
    expect_equal(coef(fit), expected)
    expect_true("family" %in% names(fit$call))
    expect_equal(coef(update(fit, lambda = 0.2), s = 0.1), coef(fit, s = 0.1), tolerance = 1e-7)
  }
  expect_equal(coef(forward(x, y, "binomial", lambda = 0.1)), expected)
  expect_identical(lasso_path(x, y, 0.1, family = "binomial")$lambda, 0.1)
  expect_refused(lasso_path(x, y, "binomial", family = "poisson"), "`family` is given twice")
  expect_refused(lasso_path(x, y, "binomial", rep(1, 60)), "must be named")
  expect_refused(lasso_path(x, y, "logistic"), "`family` must be one of")
  expect_refused(lasso_path(x, y, family = 2), "`family` must be a name")
  expect_refused(lasso_path(x, y, family = structure(list(), class = "family")), "`linkfun`")
})

test_that("a setting of another family is not passed over", {
  y <- problems$binomial$y
  expect_warning(at(y, "binomial", type.multinomial = "grouped"), "`type.multinomial`")
  expect_warning(at(y, "gaussian", standardize.response = TRUE), "`standardize.response`")
  expect_warning(at(problems$efron$y, "cox", intercept = TRUE), "`intercept = TRUE`")
  expect_refused(at(y, "binomial", cox.ties = "exact"), "`cox.ties`")
})

test_that("without a family, the error names the one to use", {
  expect_refused(lasso_path(x, gl(2, 30)), "`family = \"binomial\"`")
  expect_refused(lasso_path(Species ~ ., iris), "`family = \"multinomial\"`")
  expect_refused(lasso_path(x, rep(c("a", "b"), 30)), "`family = \"binomial\"`")
  expect_refused(lasso_path(x, x[, 1:2]), "`family = \"mgaussian\"`")
  skip_if_not_installed("survival")
  expect_refused(lasso_path(x, survival::Surv(1:60)), "`family = \"cox\"`")
  expect_refused(lasso_path(survival::Surv(mpg) ~ wt, mtcars), "`family = \"cox\"`")
  expect_refused(ridge_path(mpg ~ wt + strata(am), mtcars), "`strata()` needs")
})

test_that("every form of two classes gives one fit", {
  y <- problems$binomial$y
  expected <- at(y, "binomial")
  text <- c("no", "yes")[y + 1]
  shared <- list(y == 1, text, factor(text, c("maybe", "no", "yes")), cbind(y), data.frame(text))
  for (form in c(shared, list(2 * y - 1, cbind(1 - y, y), data.frame(1 - y, y)))) {
    expect_equal(at(form, "binomial"), expected)
  }
  for (form in c(shared, list(cbind(y, 1 - y)))) expect_equal(at(form, binomial), expected)
  expect_equal(at(factor(ifelse(y == 0, 0, 1:2)), binomial), expected)
  trials <- rep(0:3, 15)
  weighted <- at(y, "binomial", weights = 2 * trials)
  expect_equal(at(cbind(1 - y, y) * trials, "binomial", weights = rep(2, 60)), weighted)
  share <- 0.1 + y * seq(0.1, 0.8, length.out = 60)
  expect_equal(at(cbind(1 - share, share), "binomial"), at(share, binomial))
  expect_refused(at(share, "binomial"), "`cbind(1 - y, y)`")
})

test_that("every form of several classes or responses gives one fit", {
  y <- problems$multinomial$y
  counts <- class_matrix(y) * rep(1:3, 20)
  for (form in list(as.character(y), as.integer(y), class_matrix(y), Matrix::Matrix(counts > 0))) {
    expect_equal(at(form, "multinomial"), at(y, "multinomial"))
  }
  expect_equal(at(counts, "multinomial"), at(y, "multinomial", weights = rep(1:3, 20)))
  y <- problems$mgaussian$y
  fit <- lasso_path(cbind(u, v) ~ ., data.frame(x, y), "mgaussian", lambda = 0.02)
  expect_equal(all_coefficients(fit), at(y, "mgaussian"))
  expect_named(fit$beta, c("u", "v"))
  expect_named(lasso_path(x, unname(y), "mgaussian")$beta, c("y1", "y2"))
  expect_equal(at(y[, 1], "mgaussian"), at(y[, 1], "gaussian"), tolerance = 1e-7)
})

test_that("every form of survival times and strata gives one fit", {
  skip_if_not_installed("survival")
  skip_if_not_installed("glmnet")
  times <- problems$efron$y
  y <- survival::Surv(times[, 1], times[, 2])
  spells <- cbind(start = 0, stop = times[, 1], times)
  for (form in list(y, times[, 2:1], data.frame(times), spells)) {
    expect_equal(at(form, "cox"), at(times, "cox"))
  }
  data <- data.frame(x, times, g = rep(1:3, 20))
  expected <- at(glmnet::stratifySurv(y, data$g), "cox")
  expect_gt(max(abs(expected - at(y, "cox"))), 1e-3)
  formulas <- c(
    survival::Surv(time, status) ~ . + strata(g), cbind(time, status) ~ survival::strata(g) + .,
    glmnet::stratifySurv(survival::Surv(time, status), g) ~ .
  )
  for (formula in formulas) {
    fit <- lasso_path(formula, data, "cox", lambda = 0.02)
    expect_equal(all_coefficients(fit), expected)
    expect_equal(predict(fit, data.frame(x)), predict(fit, x), ignore_attr = TRUE)
  }
  cox <- function(formula) lasso_path(formula, data, "cox")
  expect_refused(cox(y ~ x1 * survival::strata(g)), "a term of its own")
  expect_refused(cox(y ~ x1 + survival::cluster(g)), "only survival::coxph()")
  expect_refused(cox(y ~ x1 + strata(absent)), "`strata()` cannot be evaluated")
  expect_refused(at(survival::Surv(1:60, rep(1, 60), type = "left"), "cox"), "type \"left\"")
})

test_that("bad responses are refused with their cause", {
  y <- problems$binomial$y
  times <- problems$efron$y
  for (family in list("binomial", "multinomial", binomial("probit"))) {
    expect_refused(at(rep(1, 60), family), "only the class `1`")
    expect_refused(at(y, family, weights = 1 - y), "only the class `0`")
    expect_refused(at(replace(y, 7, NA), family), "missing value in row 7")
    expect_refused(at(cbind(y, replace(y, 9, -1)), family), "row 9 has -1")
    expect_refused(at(matrix(0, 60, 2), family), "no counts")
    expect_refused(at(y[-1], family), "59 values")
  }
  expect_refused(at(gl(3, 20), "binomial"), "`family = \"multinomial\"`")
  expect_refused(at(gl(3, 20), "multinomial", weights = rep(c(1, 0, 1), each = 20)), "class `2`")
  expect_refused(at(gl(3, 20), "multinomial", offset = y), "a column for each")
  expect_refused(at(2 * y, binomial), "between 0 and 1")
  for (family in list("poisson", poisson("sqrt"))) {
    expect_refused(at(replace(y, 3, -2), family), "row 3 has -2")
    expect_refused(at(0 * y, family), "`y` is 0 in every row")
  }
  expect_refused(at(y, Gamma), "above 0")
  expect_refused(at(y - 1, own_family(poisson())), "does not suit `family`")
  expect_refused(at(replace(x[, 1:2], 65, Inf), "mgaussian"), "infinite value in row 5")
  expect_refused(at(y, "cox"), "Surv()")
  expect_refused(at(cbind(time = 1:60, status = 0), "cox"), "no events")
  expect_refused(at(cbind(time = 1:60, status = 1:2), "cox"), "0 or 1")
  expect_refused(at(replace(times, 4, NA), "cox"), "missing value in row 4")
  expect_refused(at(cbind(start = 1, stop = 1:60, status = 1), "cox"), "Row 1")
})

test_that("only an unchanged standard family runs in C++", {
  skip_if_not_installed("MASS")
  spec <- function(object) {
    family <- as_family(object)
    family$spec(family, list(y = 1))
  }
  standard <- list(
    logistic = quasi("logit", "mu(1-mu)"), poisson = quasipoisson(), squared = quasi(),
    glm = poisson(power(0.25))
  )
  expect_identical(unname(vapply(standard, function(f) spec(f)$loss, "")), names(standard))
  expect_identical(spec(poisson(power(1 / 3)))$power, 1 / 3)
  expect_identical(spec(MASS::negative.binomial(pi))$theta, pi)
  changed <- function(object, part, from) replace(object, part, from[part])
  impostors <- list(
    changed(binomial(), "linkinv", binomial("probit")), changed(poisson(), "dev.resids", Gamma()),
    changed(poisson(power(0.3)), "mu.eta", poisson(power(0.3001))),
    changed(MASS::negative.binomial(2), "dev.resids", MASS::negative.binomial(3)),
    changed(poisson(), "linkinv", list(linkinv = exp)), changed(Gamma(), "link", list(link = "new"))
  )
  for (object in impostors) expect_identical(spec(object)$loss, "callback")
})

test_that("a user's family recodes y by its `initialize`, and its errors are classed", {
  y <- problems$binomial$y
  own <- replace(binomial("probit"), "family", "mine")
  expect_equal(at(factor(y), own), at(y, binomial("probit")), tolerance = 1e-6)
  counts <- cbind(y, 1 - y) * rep(1:3, 20)
  expect_equal(at(counts, own), at(counts, binomial("probit")), tolerance = 1e-6)
  own$mu.eta <- function(eta) stop("no slope")
  expect_refused(at(y, own), "no slope")
})

test_that("Huber's k follows the data unless it is given", {
  y <- problems$huber$y
  fit <- lasso_path(x[1:40, ], y[1:40], huber_family(), lambda = 0.1)
  expect_equal(family(fit)$k, 1.345 * mad(y[1:40]))
  expect_equal(family(add_rows(fit, x[41:60, ], y[41:60]))$k, 1.345 * mad(y))
  expect_equal(at(y, huber_family(1e6)), at(y, "gaussian"), tolerance = 1e-7)
  expect_output(print(huber_family(2)), "k = 2")
  expect_refused(huber_family(0), "`k` must be above 0")
  expect_refused(at(c(1, double(59)), huber_family()), "`mad(y)` is 0")
})
