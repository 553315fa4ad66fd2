test_that("formulas mean what they mean to lm", {
  set.seed(1)
  data <- mixed_frame()
  data$a[3] <- NA
  degree <- 2
  formulas <- list(
    y ~ ., y ~ . - 1, y ~ . - w + a:g, y ~ w + log(`b c`) + g * h + a, y ~ 0 + a + h + g,
    y ~ poly(w, degree) + . - w + offset(w), exp(y) ~ g / a + l, y ~ w + (a + g) - g,
    y ~ (a + g + l)^2 - g:l, y ~ a * w - a, y ~ a + g - g + o + g + a, y ~ scale(w) + I(a > 0)
  )
  for (formula in formulas) {
    reference <- lm(formula, data, weights = w, subset = w > 0.05, na.action = na.exclude)
    fit <- min_norm(formula, data, weights = w, subset = w > 0.05, na.action = na.exclude)
    expect_equal(coef(fit), coef(reference))
    expect_equal(residuals(fit), residuals(reference))
    expect_equal(predict(fit, newdata = data[1:5, 8:2]), predict(reference, data[1:5, ]))
    expect_identical(nobs(fit), nobs(reference))
  }
  expect_equal(coef(min_norm(y ~ .^2, data[c(1:3, 8)])), coef(lm(y ~ .^2, data[c(1:3, 8)])))
  sums <- list(g = "contr.sum", o = contr.helmert)
  expect_equal(
    coef(min_norm(y ~ g + o * a, data, contrasts = sums)),
    coef(lm(y ~ g + o * a, data, contrasts = sums))
  )
})

test_that("a formula gives the fit of its model matrix", {
  set.seed(2)
  data <- mixed_frame()
  x <- model.matrix(y ~ ., data)[, -1]
  fit <- lasso_path(y ~ ., data, nlambda = 10)
  expect_equal(coef(fit), coef(lasso_path(x, data$y, nlambda = 10)))
  expect_equal(predict(fit, x), predict(fit, data))
  expect_equal(coef(lasso_path(data = data, nlambda = 10, formula = y ~ .)), coef(fit))
  expect_equal(coef(lasso_path(x = y ~ ., data = data, nlambda = 10)), coef(fit))
  skip_if_not_installed("tibble")
  expect_equal(coef(lasso_path(y ~ ., tibble::as_tibble(data), nlambda = 10)), coef(fit))
})

test_that("predict keeps the fit's levels and names what it cannot read", {
  g <- factor(rep(letters[1:3], each = 2))
  z <- rep(c(1, -1), 3)
  y <- 6 * (g == "b") + z
  for (fit in list(lasso_path(y ~ g + z, lambda = 0), lasso_path(y ~ ., data.frame(g, z, y), 0))) {
    expect_equal(plain(predict(fit, data.frame(g = "b", z = 1))), 7)
    expect_equal(plain(predict(fit, data.frame(g = "b", z = NA))), NA_real_)
    expect_refused(predict(fit, data.frame(g = "d", z = 1)), "has not seen: `d`")
    expect_refused(predict(fit, data.frame(g = "b")), "no column `z`")
    expect_refused(predict(fit, data.frame(g = "b", z = "1")), "`z` is numeric in the fit")
  }
  fit <- min_norm(y ~ . - id, data.frame(y, z, id = letters[1:6]))
  expect_equal(predict(fit, data.frame(z = 1)), c("1" = 3))
})

test_that("thousands of columns with odd names fit and predict", {
  set.seed(3)
  x <- matrix(rnorm(10 * 20000), 10, dimnames = list(NULL, paste0(1:20000, " `{x}\\")))
  data <- data.frame(y = x[, 7] + rnorm(10), x, check.names = FALSE)
  fit <- lasso_path(y ~ ., data, nlambda = 3)
  expected <- lasso_path(x, data$y, nlambda = 3)
  expect_equal(plain(coef(fit)), plain(coef(expected)))
  expect_equal(plain(predict(fit, rev(data))), plain(fitted(expected)))
  expect_error(lasso_path(y ~ .^2, data), "too many", class = "interpolasso_limit_error")
  long <- reformulate(paste0("V", 1:3000), "V0")
  names(data) <- paste0("V", 0:20000)
  expect_coef(lasso_path(long, data, 0.5), plain(coef(lasso_path(x[, 1:3000], data$V0, 0.5))))
})

test_that("a fit keeps the formula's constants and not its environment", {
  make <- function() {
    large <- rnorm(1e6)
    power <- 2
    min_norm(mpg ~ I(wt^power) + hp, mtcars, weights = large[1:32]^2)
  }
  stored <- serialize(make(), NULL)
  expect_lt(length(stored), 5e4)
  fit <- unserialize(stored)
  expect_equal(predict(fit, mtcars), fitted(fit))
})

test_that("weights reach a formula through another function", {
  wrapper <- function(...) min_norm(mpg ~ wt, mtcars, ...)
  outer <- function(mine) wrapper(weights = mine)
  expect_equal(coef(outer(mtcars$hp)), coef(lm(mpg ~ wt, mtcars, weights = hp)))
})

test_that("bad formulas and data are refused", {
  set.seed(4)
  data <- mixed_frame()
  expect_refused(lasso_path(~a, data), "needs a response")
  expect_refused(lasso_path(y ~ 1, data), "no predictors")
  expect_refused(lasso_path(y ~ .), "needs `data`")
  expect_refused(lasso_path(y ~ absent, data), "absent")
  expect_refused(lasso_path(y ~ . - absent, data), "absent")
  expect_refused(lasso_path(y ~ a, data, intercept = FALSE), "The formula decides `intercept`")
  expect_refused(lasso_path(y ~ ., cbind(data, a = 1)), "more than one column named `a`")
  expect_refused(lasso_path(y ~ a + g, data, subset = g == "a"), "`g` has only one")
  expect_refused(lasso_path(y ~ a, data, weights = 1:3), "3 values, but `data` has 60 rows")
  expect_refused(lasso_path(g ~ a, data), "must be numeric")
  data$a[2] <- NA
  expect_refused(lasso_path(y ~ ., data, na.action = na.fail), "`a` has missing values")
  data$w[7] <- Inf
  expect_refused(lasso_path(y ~ ., data), "`w` has an infinite value in row 7")
  expect_refused(add_rows(row_stream(), y ~ ., data), "`w` has an infinite value in row 7")
})

test_that("matrix columns, dates and a column called weights are read", {
  set.seed(5)
  data <- data.frame(y = rnorm(20), m = I(matrix(rnorm(40), 20)), weights = runif(20))
  data$day <- as.Date("2020-01-01") + sample(20)
  data$y[2] <- NA
  fit <- min_norm(y ~ ., data, weights = weights)
  reference <- lm(y ~ ., data, weights = weights)
  expect_equal(coef(fit), coef(reference))
  expect_equal(predict(fit, data[3, ]), predict(reference, data[3, ]))
  expect_length(predict(fit, data[0, ]), 0)
  data$m <- matrix(0, 20, 3)
  expect_refused(predict(fit, data), "`m` must have 2 columns")
})

test_that("dates and times must come back in the units that were fitted", {
  data <- data.frame(y = c(1, 4, 2, 8, 5), day = as.Date("2020-01-01") + 1:5)
  data$wait <- as.difftime(c(3, 1, 4, 1, 5), units = "days")
  fit <- min_norm(y ~ ., data)
  expect_equal(predict(fit, data), fitted(lm(y ~ ., data)))
  expect_identical(unname(predict(fit, transform(data, day = NA))), rep(NA_real_, 5))
  expect_refused(predict(fit, transform(data, day = format(day))), "`day` must be a Date")
  expect_refused(add_rows(fit, transform(data, day = as.POSIXct(day))), "`day` must be a Date")
  units(data$wait) <- "hours"
  expect_refused(predict(fit, data), "`wait` must be a difftime in days")
})

test_that("a database's 64-bit integers are read as numbers", {
  skip_if_not_installed("RSQLite")
  connection <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  withr::defer(DBI::dbDisconnect(connection))
  data <- DBI::dbGetQuery(connection, "SELECT 1 AS y, 10000000000 AS a UNION SELECT 3, 30000000000")
  expect_s3_class(data$a, "integer64")
  expect_equal(coef(min_norm(y ~ a - 1, data)) * 1e10, c(a = 1))
  expect_equal(coef(min_norm(data["a"], data$y)) * 1e10, c(a = 1))
})

test_that("terms objects and contrast functions are read as lm reads them", {
  data <- withr::with_seed(6, mixed_frame())
  model <- terms(y ~ g + a)
  coding <- list(g = contr.helmert)
  expect_equal(
    coef(min_norm(model, data, contrasts = coding)), coef(lm(model, data, contrasts = coding))
  )
  expect_refused(min_norm(model, data, contrasts = "contr.sum"), "`contrasts` must be a named list")
  expect_refused(min_norm(model, data, weights = w * absent), "`w * absent` cannot be evaluated")
})
