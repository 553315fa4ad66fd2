test_that("every measure of new rows is that of plain R", {
  skip_if_not_installed("survival")
  set.seed(1)
  for (problem in lapply(family_problems(90), with_weights_and_offset)) {
    fit <- fit_problem(problem_rows(problem, 1:60), lambda = 0.1)
    new <- problem_rows(problem, 61:90)
    s <- c(0.02, 0.07)
    found <- assess(fit, new$x, new$y, s, weights = new$weights, newoffset = new$offset)
    expect_identical(found$lambda, s)
    etas <- unname(problem_predictors(fit, new, s = s))
    if (identical(problem$family, "cox")) {
      gain <- diff(sapply(etas, cox_misfit, problem = new))
      expect_equal(diff(found$deviance), gain / sum(new$weights))
      found$deviance <- NULL
    }
    for (measure in names(found)[-1]) {
      expect_equal(found[[measure]], sapply(etas, oracle_measure, problem = new, measure))
    }
  }
})

test_that("data frames, cross-validated fits, relaxed fits and other fits are scored", {
  cv <- cv_lasso(am ~ wt + hp, mtcars, foldid = rep(1:2, 16), family = "binomial", nlambda = 10)
  expected <- assess(cv$glmnet.fit, mtcars, mtcars$am, cv$lambda.1se, weights = mtcars$gear)
  expect_named(expected, c("lambda", "deviance", "class", "auc", "mse", "mae"))
  expect_identical(assess(cv, newdata = mtcars, weights = gear), expected)
  expect_identical(assess(cv, rbind(mtcars, NA), weights = gear), expected)
  expect_equal(assess(cv$glmnet.fit)$deviance, deviance(cv$glmnet.fit) / 32, tolerance = 1e-4)
  expect_identical(assess(cv, mtcars[1:3, ])$auc, NA_real_)

  relaxed <- lasso_path(mpg ~ wt + hp, mtcars, lambda = 0.5, relax = TRUE)
  least <- mean(residuals(lm(mpg ~ wt + hp, mtcars))^2)
  expect_equal(assess(relaxed, mtcars, gamma = 0)$mse, least)
  expect_equal(assess(min_norm(mpg ~ wt + hp, mtcars), mtcars)[1], data.frame(mse = least))
  counts <- glm(carb ~ wt + offset(log(gear)), poisson, mtcars)
  fit <- lasso_path(formula(counts), mtcars, lambda = 0, family = "poisson")
  expect_equal(assess(fit, newdata = mtcars)$deviance, deviance(counts) / 32)
  expect_refused(assess(fit, newdata = mtcars, newoffset = wt), "`newoffset`")
})

test_that("bad rows are refused by the name of their argument", {
  x <- as.matrix(mtcars[c("wt", "hp")])
  fit <- lasso_path(x, mtcars$am, lambda = 0.1, family = "binomial")
  expect_refused(assess(fit, x), "`newy`")
  expect_refused(assess(fit, x, 1:3), "`newy` has 3 values, but `newx`")
  expect_refused(assess(fit, x, mtcars$gear), "`newy`")
  expect_refused(assess(fit, x[, 1, drop = FALSE], mtcars$am), "`newx`")
  expect_refused(assess(fit, newdata = mtcars), "`newdata`")
  expect_refused(assess(fit, x, mtcars$am, weights = double(32)), "`weights`")
  expect_refused(assess(fit, x, mtcars$am, newoffset = x[, 1]), "`newoffset`")
  expect_refused(assess(lm(mpg ~ wt, mtcars)), "`fit`")
  expect_true(all(is.na(assess(fit, replace(x, 1, NA), mtcars$am)[-1])))
})

test_that("glmnet's own scoring functions take our fits and held-out predictions", {
  skip_if_not_installed("glmnet")
  set.seed(2)
  problems <- family_problems()
  for (problem in problems[c("gaussian", "poisson", "mgaussian", "multinomial", "binomial")]) {
    cv <- cv_problem(problem, nfolds = 3, lambda = c(0.1, 0.02), keep = TRUE)
    for (fit in list(cv, cv$glmnet.fit)) {
      theirs <- glmnet::assess.glmnet(fit, problem$x, problem$y)
      expect_equal(theirs, as.list(assess(fit, problem$x, problem$y)[-1]), ignore_attr = TRUE)
    }
    held_out <- glmnet::assess.glmnet(cv$fit.preval, newy = problem$y, family = problem$family)
    expect_equal(held_out[[1]], cv$cvm, ignore_attr = TRUE)
  }
  wrong <- function(counts) 1 - sum(diag(counts)) / sum(counts)
  expect_equal(wrong(glmnet::confusion.glmnet(cv, problem$x, problem$y)), assess(cv)$class)
  counts <- glmnet::confusion.glmnet(cv$fit.preval, newy = problem$y)[[2]]
  expect_identical(rownames(counts), c("0", "1"))
  curve <- glmnet::roc.glmnet(cv, problem$x, problem$y, s = 0.02)
  expect_equal(sum(diff(c(0, curve$FPR)) * curve$TPR), assess(cv, s = 0.02)$auc)
  cox <- fit_problem(problems$breslow, lambda = 0.05)
  theirs <- glmnet::assess.glmnet(cox, problems$breslow$x, problems$breslow$y)
  expect_equal(theirs$C, assess(cox)$C, ignore_attr = TRUE)
  expect_equal(glmnet::Cindex(predict(cox), problems$breslow$y), assess(cox)$C)
})
