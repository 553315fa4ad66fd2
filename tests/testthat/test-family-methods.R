# The methods and updates of every family's fits.

problems <- withr::with_seed(1, family_problems())
lambda <- c(0.1, 0.02)

with_extras <- function(problem) {
  offset <- drop(matrix(sin(seq_len(60 * predictors_of(problem))) / 3, 60))
  c(problem, list(weights = rep(1:3, 20), offset = offset))
}

for (name in names(problems)) {
  problem <- with_extras(problems[[name]])

  test_that(paste("predictions are the coefficients', and every method works:", name), {
    fit <- fit_problem(problem, nlambda = 5, relax = TRUE)
    x <- problem$x
    for (gamma in c(1, 0.3)) {
      solution <- oracle_solutions(fit, s = 0.03, gamma = gamma)[[1]]
      eta <- x %*% solution$beta + rep(solution$a0, each = 60) + problem$offset
      new <- predict(fit, x[, 6:1], s = c(1, 0.03), newoffset = problem$offset, gamma = gamma)
      expect_equal(utils::tail(c(new), length(eta)), c(eta))
      expect_equal(predict(fit, s = c(1, 0.03), gamma = gamma), new)
      expect_identical(dim(residuals(fit, s = c(1, 0.03), gamma = gamma)), dim(new))
      expect_output(print(summary(fit, s = 0.03, gamma = gamma)), "nonzero coefficient")
    }
    expect_equal(fitted(fit), predict(fit, x, type = "response", newoffset = problem$offset))
    expect_equal(deviance(fit, gamma = 0), deviance(fit$relaxed))
    expect_refused(predict(fit, x), "`newoffset` is needed")
    expect_output(print(fit), if (name == "gaussian") "Relaxed Lasso path" else "Family: ")
    expect_draws(fit, label = TRUE, xvar = "dev", gamma = 0.5)
    expect_equal(all_coefficients(unserialize(serialize(fit, NULL))), all_coefficients(fit))
    again <- c(list(fit, s = 0.03, exact = TRUE), problem[c("x", "y", "weights", "offset")])
    expect_identical(do.call(coef, again), coef(fit, s = 0.03))

    bare <- fit_problem(problem, nlambda = 5, relax = TRUE, keep.data = FALSE)
    s <- fit$lambda[3]
    expect_equal(summary(bare, s, gamma = 0)$effects, summary(fit, s, gamma = 0)$effects)
    expect_equal(deviance(bare, s, gamma = 0), deviance(fit, s, gamma = 0))
    expect_refused(coef(bare, s = 0.03), "`keep.data = FALSE`")
  })

  test_that(paste("updates agree with fresh fits:", name), {
    group <- c(1, 2, 2, 3, 1, 4)
    fresh <- function(rows, columns = 1:6) {
      part <- problem_rows(problem, rows)
      part$x <- part$x[, columns]
      fit_problem(part, lambda = lambda, relax = TRUE, group = group[columns])
    }
    expect_same <- function(fit, rows) {
      for (gamma in 0:1) {
        expected <- all_coefficients(fresh(rows), gamma = gamma)
        expect_equal(all_coefficients(fit, gamma = gamma), expected, tolerance = 1e-6)
      }
    }
    add <- function(fit, rows, ...) {
      new <- problem_rows(problem, rows)
      add_rows(fit, new$x, new$y, new$weights, new$offset, ...)
    }
    fit <- add_columns(fresh(1:50, 1:4), problem$x[1:50, 5:6], group = group[5:6])
    expect_same(fit, 1:50)
    fit <- add(add(fit, 51), 52:60, window = 55)
    expect_same(fit, 6:60)
    expect_same(drop_rows(fit, c(1, 9)), (6:60)[-c(1, 9)])
  })
}

test_that("classes are predicted by name, and missing rows as NA", {
  data <- replace(iris, cbind(2, 4), NA)
  fit <- lasso_path(Species ~ ., data, "multinomial", lambda = lambda, na.action = na.exclude)
  shares <- fitted(fit)
  expect_identical(dimnames(shares), list(rownames(iris), levels(iris$Species), c("s0", "s1")))
  expect_equal(unname(rowSums(shares[-2, , 2])), rep(1, 149))
  classes <- predict(fit, data, type = "class")
  expect_identical(unname(classes[, 2]), levels(iris$Species)[max.col(shares[, , 2], "first")])
  expect_identical(predict(fit, type = "class"), classes)
  expect_identical(dim(predict(fit, data[1, ], s = 0.1, type = "class")), c(1L, 1L))
  expect_identical(dim(predict(fit, data[0, ], type = "response")), c(0L, 3L, 2L))
  expect_false(anyNA(predict(fit, iris[1:4] * 1e4, type = "response")))
  expect_equal(residuals(fit)[-2, , 1], class_matrix(iris$Species)[-2, ] - shares[-2, , 1])
  expect_refused(residuals(fit, type = "deviance"), "`type`")
  for (family in list("binomial", binomial("probit"))) {
    fit <- lasso_path(factor(am, 0:1, c("auto", "manual")) ~ wt, mtcars, family, lambda = 0.1)
    expect_identical(c(predict(fit, c(1, NA, 5), type = "class")), c("manual", NA, "auto"))
  }
  expect_refused(predict(fit_problem(problems$gamma), type = "class"), "Gamma (log link)")
})

test_that("a formula takes a matrix of offsets, and drops its incomplete rows", {
  problem <- with_extras(problems$multinomial)
  data <- data.frame(problem[c("x", "y")])
  data$o <- replace(problem$offset, 63, NA)
  expected <- all_coefficients(fit_problem(problem_rows(problem[-4], -3), lambda = lambda))
  inside <- lasso_path(y ~ . - o + offset(o), data, "multinomial", lambda = lambda)
  outside <- lasso_path(y ~ . - o, data, "multinomial", offset = o, lambda = lambda)
  expect_equal(all_coefficients(inside), expected)
  expect_equal(all_coefficients(outside), expected)
  expect_equal(predict(inside, data), predict(outside, data, newoffset = data$o))
  more <- data[1:5, ]
  expect_equal(coef(add_rows(inside, more)), coef(add_rows(outside, more, offset = o)))
})

test_that("new rows keep the classes, and may bring strata", {
  fit <- lasso_path(Species ~ ., iris[1:100, ], "binomial", lambda = lambda)
  expect_refused(add_rows(fit, iris[101, ]), "has not seen: `virginica`")
  expect_refused(drop_rows(fit, 1:50), "only the class `versicolor`")
  fit <- lasso_path(Species ~ ., iris, "multinomial", lambda = 1)
  expect_refused(drop_rows(fit, 1:50), "setosa")
  data <- data.frame(problems$efron[c("x", "y")], g = replace(rep(3:1, each = 20), 50, NA))
  cox <- function(rows) {
    formula <- cbind(time = y.time, status = y.status) ~ . + strata(g)
    lasso_path(formula, data[rows, ], "cox", lambda = lambda)
  }
  fit <- add_rows(cox(1:30), data[31:60, ])
  expect_equal(coef(fit), coef(cox(1:60)), tolerance = 1e-6)
  expect_output(print(fit), "Efron's rule for ties and 3 strata\n(1 observation", fixed = TRUE)
  expect_refused(add_rows(fit, data[1:2, -9]), "no column `g`")
  expect_refused(add_rows(fit, as.matrix(data[1:6]), problems$efron$y), "The fit has strata")
})

test_that("several predictors are tidied, summarised and plotted by name", {
  fit <- fit_problem(problems$multinomial, lambda = lambda)
  expect_match(names(summary(fit)$coefficients), "^[abc]: x[1-6]$")
  expect_output(print(summary(fit)), "b: (Intercept)", fixed = TRUE)
  expect_output(print(summary(fit, s = 10)), "0 nonzero coefficients")
  expect_draws(fit, type.coef = "2norm", xvar = "norm")
  figure <- in_panels(lasso_figures(fit, "lambda", FALSE, -1, "coef", 1))
  panels <- resolve_figure(figure, list(main = "Mine"))$panels
  expect_identical(vapply(panels, `[[`, "", "main"), paste("Mine:", c("a", "b", "c")))
  expect_draws(lasso_path(problems$own$x, gl(12, 5), "multinomial", lambda = lambda))
  expect_lte(max(fit_problem(problems$multinomial, pmax = 3)$df), 3)
  skip_if_not_installed("generics")
  tidied <- generics::tidy(fit, s = 0.02, return_zeros = TRUE)
  expect_identical(tidied$class, rep(c("a", "b", "c"), each = 7))
  expect_equal(tidied$estimate, unlist(lapply(coef(fit, s = 0.02), plain), use.names = FALSE))
  expect_identical(names(generics::tidy(fit_problem(problems$mgaussian)))[1], "response")
  expect_false("(Intercept)" %in% generics::tidy(fit_problem(problems$efron))$term)
  expect_identical(generics::glance(fit)$solutions, 2L)
})

test_that("a big.matrix serves every family", {
  skip_if_not_installed("bigmemory")
  for (problem in problems[c("binomial", "grouped", "efron")]) {
    expected <- fitted(fit_problem(problem, lambda = lambda, relax = TRUE), s = 0.05, gamma = 0)
    problem$x <- bigmemory::as.big.matrix(problem$x)
    fit <- fit_problem(problem, lambda = lambda, relax = TRUE)
    expect_equal(fitted(fit, s = 0.05, gamma = 0), expected, tolerance = 1e-6)
  }
})

test_that("what needs the Gaussian Lasso says why", {
  x <- problems$own$x
  y <- problems$own$y
  fit <- lasso_path(x, y, "poisson", lambda = lambda)
  expect_refused(knots(fit), "piecewise linear")
  expect_refused(estimate_risk(fit), "squared loss")
  expect_refused(error_curve(fit, x, y), "assess()")
  expect_refused(lasso_path(add_rows(row_stream(), x, y), "poisson"), "cross products")
  expect_refused(lasso_path(add_rows(row_stream(), x, y), family = "cox"), "cross products")
  expect_equal(coef_recovery(fit, 1:6)$estimate, unname(fit$beta[, 2]))
  expect_refused(coef_recovery(fit_problem(problems$mgaussian), 1:6), "it has several")
  grouped <- lasso_path(x, y, group = rep(1:3, 2), lambda = lambda)
  expect_refused(knots(grouped), "groups")
  expect_refused(estimate_risk(grouped), "groups")
})
