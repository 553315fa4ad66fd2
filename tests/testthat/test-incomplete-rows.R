# Every dropped row is counted and shown.

ozone <- Ozone ~ Solar.R + Wind
deleted <- function(count) sprintf("(%d observations deleted due to missingness)", count)

expect_deleted <- function(object, count) {
  testthat::expect_output(print(object), deleted(count), fixed = TRUE)
}

test_that("streams and updates print the count that a batch fit does", {
  count <- length(lm(ozone, airquality)$na.action)
  months <- split(airquality, airquality$Month)
  streams <- lapply(months, function(rows) add_rows(row_stream(), ozone, rows))
  stream <- Reduce(add_rows, months[-1], streams[[1]])
  updated <- Reduce(add_rows, months[-1], lasso_path(ozone, months[[1]], lambda = 1))
  results <- list(
    lasso_path(ozone, airquality), stream, Reduce(merge, streams), cv_lasso(streams),
    lasso_path(stream), ridge_path(stream), gd_path(stream), min_norm(stream), updated,
    summary(updated), drop_rows(updated, 1), add_columns(updated, cbind(z = seq_len(111))),
    Reduce(add_rows, months[-1], min_norm(ozone, months[[1]])),
    design_spectrum(ozone, airquality), design_spectrum(stream),
    error_curve(updated, airquality), error_curve(updated, stream)
  )
  for (result in results) expect_deleted(result, count)
})

test_that("rows for which the subset is unknown are counted as by lm", {
  reference <- lm(Wind ~ Temp, airquality, subset = Ozone > 20, na.action = na.exclude)
  fit <- min_norm(Wind ~ Temp, airquality, subset = Ozone > 20, na.action = na.exclude)
  expect_equal(residuals(fit), residuals(reference))
  expect_deleted(fit, length(reference$na.action))
})

test_that("a chunk with no complete row is counted and named, first or later", {
  empty <- transform(mtcars[1:5, ], wt = NA)
  degree <- 2
  for (formula in c(mpg ~ wt + hp, mpg ~ splines::ns(wt, degree) + hp)) {
    warned <- function(expr) {
      expect_warning(result <- expr, "lacks `wt`", class = "interpolasso_input_warning")
      result
    }
    waiting <- warned(add_rows(row_stream(), formula, empty))
    full <- add_rows(row_stream(), formula, mtcars)
    first <- add_rows(waiting, mtcars)
    later <- warned(add_rows(full, empty))
    merged <- merge(waiting, full)
    updated <- warned(add_rows(min_norm(formula, mtcars), empty))
    for (fit in list(min_norm(first), min_norm(later), min_norm(merged), updated)) {
      expect_equal(coef(fit), coef(lm(formula, mtcars)))
      expect_deleted(fit, 5)
    }
    expect_refused(lasso_path(formula, empty), "Every row lacks `wt`")
  }
  stream <- add_rows(row_stream(), mpg ~ wt, mtcars)
  expect_warning(add_rows(stream, transform(empty, wt = NA_character_)), "lacks `wt`")
  holes <- data.frame(y = 1:2, a = c(NA, 1), b = c(1, NA))
  expect_refused(lasso_path(y ~ ., holes), "Each row lacks one of `a`, `b`")
  withr::local_options(na.action = "na.fail")
  expect_refused(add_rows(row_stream(), mpg ~ wt, empty), "`wt` has missing values")
})

test_that("a spline whose knots do not cover later rows warns once", {
  set.seed(1)
  data <- data.frame(a = runif(600, 0, 10))
  data$y <- sin(data$a) + rnorm(600, sd = 0.3)
  chunks <- function(rows) split(rows, rep(1:6, each = 100))
  sorted <- chunks(data[order(data$a), ])
  stream <- function(formula, chunks) {
    Reduce(add_rows, chunks[-1], add_rows(row_stream(), formula, chunks[[1]]))
  }
  formula <- y ~ splines::ns(a, 6)
  warnings <- capture_warnings(stream(formula, sorted))
  expect_length(warnings, 1)
  expect_match(warnings, "`splines::ns(a, 6)` come from the first chunk", fixed = TRUE)
  expect_match(warnings, "Boundary.knots", fixed = TRUE)
  expect_warning(add_rows(min_norm(formula, sorted[[1]]), sorted[[2]]), "first chunk")
  expect_warning(stream(y ~ splines::ns(a, 6, Boundary.knots = c(0, 10)), sorted), "first chunk")
  expect_silent(stream(formula, chunks(data)))
  fixed <- y ~ splines::ns(a, knots = c(2, 4, 6, 8), Boundary.knots = c(0, 10))
  expect_equal(coef(min_norm(expect_silent(stream(fixed, sorted)))), coef(lm(fixed, data)))
})

test_that("updates keep the padding of na.exclude", {
  fit <- function(rows, action = na.exclude) min_norm(ozone, airquality[rows, ], na.action = action)
  expect_rows <- function(found, rows) {
    reference <- lm(ozone, airquality[rows, ], na.action = na.exclude)
    expect_equal(residuals(found), residuals(reference))
    expect_equal(fitted(found), fitted(reference))
  }
  whole <- add_rows(fit(1:80), airquality[81:153, ])
  expect_rows(whole, 1:153)
  # The first four rows are complete, and the next two are not.
  expect_rows(add_rows(fit(1:4), airquality[5:153, ]), 1:153)
  expect_warning(gap <- add_rows(fit(1:4), airquality[5:6, ]), "adds nothing")
  expect_rows(add_rows(gap, airquality[7:153, ]), 1:153)
  expect_rows(drop_rows(whole, c(1, 5)), -c(1, 7))
  complete <- which(complete.cases(airquality[all.vars(ozone)]))
  expect_rows(add_rows(fit(1:80), airquality[81:153, ], window = 50), tail(complete, 50)[1]:153)
  expect_equal(NROW(residuals(add_columns(whole, airquality["Temp"]))), 153)
  path <- lasso_path(ozone, airquality[1:80, ], lambda = 1:2, na.action = na.exclude)
  expect_equal(rownames(residuals(add_rows(path, airquality[81:153, ]))), rownames(airquality))
  expect_length(residuals(add_rows(fit(1:80, na.omit), airquality[81:153, ])), 111)
})
