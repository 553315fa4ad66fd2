# Names on arguments that have a value for each column.

test_that("named factors and limits go to their columns, by every route", {
  x <- rbind(hadamard, hadamard)
  y <- rep(hadamard_y, 2)
  stream <- add_rows(row_stream(), hadamard, hadamard_y)
  routes <- list(
    function(...) lasso_path(x, y, ...), function(...) lasso_path(y ~ ., data.frame(x, y), ...),
    function(...) lasso_path(stream, ...),
    function(...) cv_lasso(x, y, foldid = rep(1:2, each = 4), ...),
    function(...) cv_lasso(list(stream, stream), ...),
    function(...) add_rows(lasso_path(hadamard, hadamard_y, ...), hadamard, hadamard_y)
  )
  for (fit in routes) {
    expect_coef(fit(penalty.factor = c(c = 1, b = 1, a = 0), lambda = 10), c(10, 3, 0, 0))
    expect_coef(fit(penalty.factor = c(b = 0), lambda = 10), c(10, 0, 2, 0))
    expect_coef(fit(upper.limits = c(c = 0), lambda = 0), c(10, 3, 2, 0))
    expect_coef(fit(upper.limits = c(b = 1, a = 2), lambda = 1), c(10, 2, 1, 0), s = 0.9)
    expect_coef(fit(exclude = c(c = FALSE, a = TRUE), lambda = 0), c(10, 0, 2, 0.5))
    expect_refused(fit(upper.limits = c(d = 0)), "`upper.limits` names `d`")
    expect_refused(fit(penalty.factor = c(a = 0, b = 1, d = 1)), "`penalty.factor` names `d`")
  }
  expect_coef(lasso_path(x, -y, lower.limits = c(b = -1), lambda = 0), c(-10, -3, -1, -0.5))
})

test_that("names that say nothing leave a vector positional, and unclear ones are refused", {
  fit <- function(factors, x = hadamard) lasso_path(x, hadamard_y, 10, penalty.factor = factors)
  freeing_a <- c(10, 3, 0, 0)
  expect_coef(fit(coef(lm(hadamard_y ~ hadamard))[-1] * c(0, 1, 1)), freeing_a)
  expect_coef(fit(c(a = 0, 1, 1)), freeing_a)
  expect_coef(fit(cbind(c(b = 1, c = 1, a = 0))), freeing_a)
  expect_coef(fit(c(V1 = 0), unname(hadamard)), freeing_a)
  twins <- `colnames<-`(hadamard, c("a", "b", "a"))
  expect_coef(fit(c(a = 0, b = 1, a = 1), twins), freeing_a)
  expect_refused(fit(c(a = 0), twins), "more than one column")
  expect_refused(fit(c(b = 0, 1, 1)), "name all of its values")
  expect_refused(fit(c(a = 0, a = 1)), "`a` more than once")
  expect_refused(fit(0), "has 1 value, but `x` has 3 columns")
})

test_that("a formula's terms can be named", {
  data <- withr::with_seed(1, mixed_frame())
  formula <- y ~ a + g + `b c` + poly(w, 2) + a:h
  x <- model.matrix(formula, data)[, -1]
  named <- c(g = 0, gc = 3, `b c` = 2, `poly(w, 2)` = 0.5, `a:h` = 4)
  expected <- plain(coef(lasso_path(x, data$y, 0.02, penalty.factor = c(1, 0, 3, 2, 0.5, 0.5, 4))))
  stream <- add_rows(row_stream(), formula, data)
  expect_coef(lasso_path(formula, data, 0.02, penalty.factor = named), expected)
  expect_coef(lasso_path(stream, 0.02, penalty.factor = named), expected)
  without <- unname(coef(lm(y ~ a + `b c` + poly(w, 2) + a:h, data)))
  expect_coef(lasso_path(formula, data, 0, exclude = "g"), append(without, c(0, 0), 2))
  expect_refused(lasso_path(formula, data, exclude = "w"), "no such term or column")
})

test_that("names pick among added columns", {
  fit <- lasso_path(hadamard[, "a", drop = FALSE], hadamard_y, lambda = 10)
  expect_coef(add_columns(fit, hadamard[, -1], penalty.factor = c(c = 0)), c(10, 0, 0, 0.5))
  limited <- add_columns(fit, unname(hadamard[, -1]), upper.limits = c(V2 = 1), lambda = 0)
  expect_coef(limited, c(10, 3, 1, 0.5))
  expect_refused(add_columns(fit, hadamard[, -1], upper.limits = c(a = 1)), "names `a`")
})

test_that("true coefficients are matched by the same rule", {
  fit <- min_norm(hadamard, hadamard_y, intercept = TRUE)
  reference <- coef(lm(hadamard_y ~ hadamard))[-1]
  for (truth in list(reference, c(c = 0.5, "(Intercept)" = 10, a = 3, b = 2))) {
    expect_equal(coef_recovery(fit, truth)$error, c(0, 0, 0))
    trace <- function(truth) amp(hadamard, hadamard_y, 1, truth = truth)$trace
    expect_equal(trace(truth), trace(c(3, 2, 0.5)))
  }
  expect_refused(coef_recovery(fit, c(a = 3, b = 2)), "no column `c`")
})

test_that("a name that means something else is not taken by position", {
  fit <- function(formula, ...) lasso_path(formula, mtcars, lambda = 0, ...)
  expect_refused(fit(mpg ~ wt, lower.limits = c(hp = 0)), "`lower.limits` names `hp`")
  expect_refused(fit(mpg ~ wt + qsec, penalty.factor = c(hp = 0, z = 1)), "names `hp`")
  stream <- add_rows(row_stream(), mpg ~ wt, mtcars)
  expect_refused(lasso_path(stream, lower.limits = c(hp = 0)), "names `hp`")
  expect_refused(coef_recovery(fit(mpg ~ wt), c(hp = 0)), "no column `wt`")
  for (limit in list(c(x = 0), c(xwt = 0), c(wt = 0))) {
    expect_coef(fit(mpg ~ wt, lower.limits = limit), c(mean(mtcars$mpg), 0))
    expect_coef(fit(mpg ~ log(wt), lower.limits = limit), c(mean(mtcars$mpg), 0))
  }
  for (narrow in list(fit(mpg ~ wt), lasso_path(mtcars["wt"], mtcars$mpg, 0))) {
    widen <- function(limit) add_columns(narrow, mtcars["qsec"], upper.limits = limit)
    expect_refused(widen(c(wt = 0)), "names `wt`, but `x` has no such column")
    for (limit in list(c(x = 0), c(qsec = 0))) expect_coef(widen(limit), c(plain(coef(narrow)), 0))
  }
})

test_that("a Matrix of one column is a vector with its row names", {
  fit <- function(...) lasso_path(hadamard, hadamard_y, ...)
  for (sparse in c(TRUE, FALSE)) {
    column <- function(...) Matrix::Matrix(cbind(s0 = c(...)), sparse = sparse, doDiag = FALSE)
    expect_coef(fit(10, penalty.factor = column(c = 1, b = 1, a = 0)), c(10, 3, 0, 0))
    expect_coef(fit(0, penalty.factor = 1 / column(c = 1, b = 0, a = 1)), c(10, 3, 0, 0.5))
    expect_coef(fit(0, upper.limits = column(b = 1)), c(10, 3, 1, 0.5))
    expect_coef(fit(0, exclude = column(c = 0, b = 1, a = 1) == 0), c(10, 3, 2, 0))
    expect_equal(coef_recovery(fit(0), column(c = 0.5, b = 2, a = 3))$error, c(0, 0, 0))
  }
  expect_refused(fit(penalty.factor = Matrix::Matrix(1, 3, 2)), "must be numeric")
})
