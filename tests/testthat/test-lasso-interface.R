raw_path <- function(...) lasso_path(..., standardize = FALSE, intercept = FALSE)

test_that("lambda = 0 is least squares, and then the solution of smallest norm", {
  t <- 1:6
  expect_coef(lasso_path(cbind(t, t^2, t^3), 1 + 2 * t - 3 * t^2 + t^3, lambda = 0), c(1, 2, -3, 1))
  near <- cbind(1:4, 1:4 + 1e-3 * c(1, -1, -1, 1))
  expect_coef(lasso_path(near, 1000 * (near[, 2] - near[, 1]), lambda = 0), c(0, -1000, 1000))
  x <- rbind(c(1, 0, 1), c(0, 1, 1))
  for (size in c(1, 1e-11)) {
    expect_equal(unname(coef(min_norm(x, c(3, 1) * size))) / size, c(2, 0, 1))
    expect_equal(unname(coef(min_norm(x, c(3, 1) * size, "l2"))) / size, c(5, -1, 4) / 3)
  }
  expect_coef(min_norm(diag(3)[1:2, ], c(1, 3), "l2", intercept = TRUE), c(2, -1, 1, 0))
  none <- min_norm(rbind(1:3, 1:3), c(0, 6))
  expect_coef(none, c(0, 0, 1))
  expect_false(none$interpolates)
})

test_that("small shapes and ties have their known answers", {
  expect_coef(lasso_path(hadamard[, 1, drop = FALSE], hadamard_y, lambda = 1), c(10, 2))
  expect_coef(raw_path(matrix(c(1, 3), 1), 6, lambda = 0), c(0, 0, 2))
  expect_coef(raw_path(cbind(1, hadamard), hadamard_y, lambda = 0), c(0, 10, 3, 2, 0.5))
  twice <- lasso_path(cbind(hadamard, a2 = hadamard[, 1]), hadamard_y, lambda = 1)
  expect_coef(twice, c(10, 2, 1, 0, 0))
  expect_identical(twice$df, 2L)
  expect_coef(raw_path(diag(2), c(2, 2), lambda = 0.5), c(0, 1, 1))
  expect_coef(raw_path(rbind(c(1, 1), c(0, 1)), c(2, 0), lambda = 0), c(0, 2, 0))
  ties <- rbind(c(1, 0, 0, 0, 1), c(1, 1, 1, 0, 0), c(-1, -1, -1, 1, 1))
  expect_equal(sum(abs(coef(min_norm(ties, c(2, 3, 2))))), 8)
})

test_that("coef and predict are exact on, off, above and below the grid", {
  expect_coef(lasso_path(hadamard, hadamard_y), c(10, 3, 2, 0.5), s = 0)
  fit <- lasso_path(hadamard, hadamard_y, lambda = c(1, 3))
  expect_identical(fit$lambda, c(3, 1))
  s <- c(2, 1, 0.25, 7, 2)
  expected <- rbind(10, pmax(outer(c(3, 2, 0.5), s, "-"), 0))
  expect_coef(fit, c(expected), s = s)
  expect_equal(plain(predict(fit, hadamard, s = s)), c(cbind(1, hadamard) %*% expected))
  expect_identical(predict(fit, s = s, type = "coefficients"), coef(fit, s))
  expect_identical(predict(fit, type = "nonzero"), list(s0 = integer(), s1 = 1:2))
  expect_true(methods::validObject(coef(fit, s)))
  expect_identical(dimnames(coef(fit)), list(c("(Intercept)", "a", "b", "c"), c("s0", "s1")))
  expect_equal(fitted(fit, 1) + residuals(fit, 1), cbind(s1 = hadamard_y))
  expect_equal(deviance(fit), unname(colSums(residuals(fit)^2)))
})

test_that("a fit without its data serves only its grid", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = c(3, 1), keep.data = FALSE)
  expect_coef(fit, c(10, 2, 1, 0), s = 1)
  expect_equal(plain(predict(fit, hadamard, s = 1)), c(13, 11, 9, 7))
  for (use in c(function(fit) coef(fit, s = 2), fitted, knots, function(fit) drop_rows(fit, 1))) {
    expect_refused(use(fit), "keep.data = FALSE")
  }
  expect_output(print(summary(fit)), "2 nonzero coefficients")
})

test_that("knots name their columns and reach the end of the fit", {
  expected <- data.frame(lambda = c(3, 2, 0.5), variable = c("a", "b", "c"), action = "enter")
  expect_equal(knots(lasso_path(hadamard, hadamard_y)), expected)
  expect_equal(knots(lasso_path(hadamard, hadamard_y, lambda = 1)), expected[1:2, ])
  expect_equal(knots(min_norm(hadamard, hadamard_y)), expected)
  expect_identical(nrow(knots(lasso_path(hadamard, hadamard_y, lambda = 4))), 0L)
  expect_refused(knots(lasso_path(hadamard, hadamard_y, alpha = 0.5)), "l1 penalty")
  expect_refused(knots(min_norm(hadamard, hadamard_y, "l2")), "l1 penalty")
})

test_that("bad arguments are refused by name", {
  fit <- function(...) lasso_path(hadamard, hadamard_y, ...)
  expect_refused(fit(standardise = FALSE), "`standardise`")
  expect_refused(min_norm(hadamard, hadamard_y, standardise = TRUE), "`standardise`")
  expect_refused(fit(lambda = c(1, -1)), "`lambda` must be at least 0, but element 2 is -1")
  expect_refused(fit(lambda.min.ratio = 1), "`lambda.min.ratio`")
  expect_refused(fit(nlambda = 0), "`nlambda`")
  expect_refused(fit(alpha = 2), "`alpha`")
  expect_refused(fit(tol = 0), "`tol`")
  expect_refused(fit(threads = 0), "`threads`")
  expect_refused(fit(intercept = NA), "`intercept`")
  expect_refused(fit(weights = c(1, -1, 1, 1)), "row 2 has -1")
  expect_refused(fit(penalty.factor = 1:2), "has 2 values, but `x` has 3 columns")
  expect_refused(fit(penalty.factor = c(0, 0, 0)), "`penalty.factor`")
  expect_refused(fit(lower.limits = 1), "`lower.limits`")
  expect_refused(fit(exclude = 4), "`exclude`")
  expect_refused(coef(fit(), s = -1), "`s`")
  expect_refused(predict(fit(), hadamard, lambda = 1), "`lambda`")
  expect_refused(coef(min_norm(hadamard, hadamard_y), s = 1), "`s`")
})

test_that("print and summary say what was fitted", {
  path <- lasso_path(hadamard, hadamard_y)
  expect_output(print(path), "4 rows and 3 columns, with an intercept, standardised")
  expect_length(capture.output(print(path, rows = Inf)), 105)
  expect_output(print(min_norm(diag(2), 1:2)), "interpolator.*no intercept, not standardised")
  expect_equal(summary(path, s = 1)$coefficients, c(a = 2, b = 1))
  expect_output(print(summary(min_norm(hadamard, hadamard_y))), "least-squares.*Residuals")
  inlined <- do.call(lasso_path, regression_data(50, 20))
  expect_lt(length(capture.output(print(inlined))), 25)
})

test_that("min_norm has an intercept only where one was fitted", {
  expect_equal(coef(min_norm(hadamard, hadamard_y)), c(a = 3, b = 2, c = 0.5))
  for (norm in c("l1", "l2")) {
    fit <- min_norm(mpg ~ wt + hp + offset(drat), mtcars, norm = norm, weights = gear)
    reference <- lm(mpg ~ wt + hp + offset(drat), mtcars, weights = gear)
    expect_equal(coef(fit), coef(reference))
    expect_equal(residuals(fit), residuals(reference))
    expect_equal(deviance(fit), deviance(reference))
    expect_equal(predict(fit, mtcars[1:3, ]), predict(reference, mtcars[1:3, ]))
  }
})

test_that("update repeats the call with changes", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = 1, upper.limits = 1)
  expect_coef(update(fit, lambda = 2, upper.limits = NULL), c(10, 1, 0, 0))
  fit <- lasso_path(mpg ~ ., mtcars, lambda = 0)
  expect_coef(update(fit, log(.) ~ . - wt), unname(coef(lm(log(mpg) ~ . - wt, mtcars))))
})

test_that("every plot draws, for paths that reach 0 or have no coefficient too", {
  withr::local_pdf(NULL)
  fits <- list(
    lasso_path(mpg ~ ., mtcars, lambda.min.ratio = 0), lasso_path(hadamard, hadamard_y, lambda = 9),
    lasso_path(hadamard, hadamard_y, lambda = 0)
  )
  for (fit in fits) {
    for (xvar in c("lambda", "norm", "dev")) {
      expect_silent(plot(fit, xvar, label = TRUE, main = "a"))
    }
  }
  expect_silent(plot(min_norm(hadamard, hadamard_y)))
  skip_if_not_installed("ggplot2")
  lines <- ggplot2::layer_data(ggplot2::autoplot(lasso_path(hadamard, hadamard_y, lambda = 2:1)), 2)
  expect_equal(lines$x, -log(c(2, 2, 1, 1)))
  expect_equal(lines$y, c(1, 0, 2, 1))
  expect_silent(print(ggplot2::autoplot(min_norm(hadamard, hadamard_y))))
})
