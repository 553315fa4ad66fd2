data <- withr::with_seed(1, regression_data(40, 6))
at <- function(...) all_coefficients(lasso_path(data$x, data$y, lambda = c(0.5, 0.1), ...))

test_that("labels may be of any type, in any order, or named", {
  group <- c(3, 1, 3, 2, 1, 7)
  expected <- at(group = group)
  forms <- list(
    letters[group], factor(group, 9:1), -group / 7, as.Date("2020-01-01") + group,
    c(x5 = "u", x1 = "v", x2 = "u", x3 = "v")
  )
  for (form in forms) expect_equal(at(group = form), expected)
  expect_identical(at(group = 6:1), at())
  expect_refused(at(group = 1:5), "`group` has 5 values")
  expect_refused(at(group = c(1:5, NA)), "element 6")
  expect_refused(at(group = list(1:3, 4:6)), "vector of labels")
  expect_refused(at(group = "terms"), "needs a formula")
})

test_that("a formula's terms enter whole", {
  formula <- mpg ~ factor(cyl) + poly(wt, 3) + hp
  fit <- lasso_path(formula, mtcars, group = "terms", penalty.factor = c(hp = 2), nlambda = 20)
  expect_stationary(
    fit, model.matrix(formula, mtcars)[, -1], mtcars$mpg,
    group = c(1, 1, 2, 2, 2, 3), penalty.factor = c(1, 1, 1, 1, 1, 2)
  )
  expect_true(all(Matrix::colSums(fit$beta[3:5, ] != 0) %in% c(0, 3)))
  expect_equal(coef(update(fit, penalty.factor = c(1, 1, 2))), coef(fit))
  expect_output(print(fit), "Group Lasso path.*groups")
})

test_that("a group has one penalty factor", {
  group <- c("b", "a", "b", "c", "a", "c")
  expected <- at(group = group, penalty.factor = c(2, 0, 2, 1, 0, 1))
  expect_equal(at(group = group, penalty.factor = c(a = 0, b = 2)), expected)
  expect_equal(at(group = c(1, 2, 1, 3, 2, 3), penalty.factor = c(2, 0, 1)), expected)
  expect_refused(at(group = group, penalty.factor = c(2, 0, 1)), "Name the values")
  expect_refused(at(group = group, penalty.factor = c(2, 0, 2, 1, 0, 3)), "within `c`")
  fit <- lasso_path(data$x, data$y, group = group, lambda = 0.1)
  expect_refused(add_columns(fit, sin(1:40), group = "a", penalty.factor = 2), "within `a`")
  expect_refused(add_columns(min_norm(data$x, data$y), sin(1:40), group = 1), "`group`")
})

test_that("an excluded column does not count in its group's size", {
  group <- c(1, 1, 2, 2, 2, 2)
  whole <- lasso_path(data$x, data$y, group = group, exclude = 6, nlambda = 5)
  without <- lasso_path(data$x[, -6], data$y, group = group[-6], nlambda = 5)
  expect_equal(coef(whole)[-7, ], coef(without), tolerance = 1e-7)
})

test_that("columns may bring the first groups", {
  fit <- lasso_path(data$x[, 1:3], data$y, lambda = c(0.5, 0.1))
  fit <- add_columns(fit, data$x[, 4:6], group = c(1, 2, 1))
  expect_equal(all_coefficients(fit), at(group = c(3:5, 1, 2, 1)), tolerance = 1e-7)
})

test_that("a stream takes groups and is relaxed", {
  stream <- add_rows(row_stream(), data$x, data$y)
  settings <- list(group = rep(1:3, 2), relax = TRUE, alpha = 0.8, nlambda = 5)
  streamed <- do.call(lasso_path, c(list(stream), settings))
  fit <- do.call(lasso_path, c(data, settings))
  for (s in list(NULL, 0.6)) {
    expect_equal(coef(streamed, s, gamma = 0.5), coef(fit, s, gamma = 0.5), tolerance = 1e-7)
    expect_equal(deviance(streamed, s, gamma = 0), deviance(fit, s, gamma = 0))
  }
})
