# What errors, warnings and printed fits say about families.

x <- as.matrix(mtcars[c("wt", "hp")])
printed <- function(object) paste(capture.output(print(object)), collapse = " ")

test_that("a binomial fit names the class that it models", {
  y <- factor(mtcars$am, 1:0, c("manual", "automatic"))
  for (family in list("binomial", binomial("probit"))) {
    fit <- lasso_path(x, y, family, lambda = 0.1)
    expect_gt(mean(fitted(fit)[y == "automatic"]), mean(fitted(fit)))
    expect_match(printed(fit), "probability of `automatic` against `manual`")
    expect_match(printed(summary(fit)), "probability of `automatic`")
  }
  counts <- function(family) lasso_path(cbind(carb, 8 - carb) ~ wt, mtcars, family = family)
  expect_match(printed(counts("binomial")), "probability of `8 - carb`")
  expect_match(printed(counts(binomial)), "probability of `carb`")
  expect_no_match(printed(lasso_path(x, mtcars$carb, "poisson")), "probability")
})

test_that("relaxed cross-validation says where gamma = 1 had no rival", {
  run <- function(formula, data, ...) {
    cv_lasso(formula, data, foldid = rep_len(1:3, nrow(data)), nlambda = 8, relax = TRUE, ...)
  }
  cv <- run(Species ~ ., iris, family = "multinomial")
  count <- sum(is.na(cv$relaxed$statlist[["g:0"]]$cvm))
  expect_match(printed(cv), paste("At", count, "of", length(cv$lambda), "values of lambda"))
  expect_match(printed(summary(cv)), "That includes lambda.min")
  expect_no_match(printed(run(mpg ~ wt + hp, mtcars)), "refit")
})

test_that("the warning of failed folds has the largest lambda without a score", {
  skip_if_not_installed("MASS")
  set.seed(1)
  message <- capture_warnings(cv <- cv_lasso(
    low ~ age + lwt + smoke + factor(race) + ht, MASS::birthwt,
    family = binomial("log"), nfolds = 5, nlambda = 20
  ))
  unscored <- cv$lambda[is.na(cv$cvm)]
  largest <- format(unscored[1], digits = 6)
  expected <- paste0(length(unscored), " values, of which the largest is ", largest)
  expect_match(message, paste0(expected, ". At lambda = ", largest), fixed = TRUE, all = FALSE)
})

test_that("likely slips get an error or a warning that shows the remedy", {
  am <- mtcars$am
  expect_refused(cv_lasso(x, am, "binomial"), "If that is the family, name it")
  expect_refused(lasso_path(mpg ~ wt + hp, mtcars, group = "term"), "must be \"terms\"")
  expect_warning(lasso_path(x, am, "binomial", cox.ties = "breslow"), "`cox.ties` changes nothing")
  expect_refused(lasso_path(mpg ~ wt + (1 | cyl), mtcars), "random effects")
  expect_identical(lasso_path(mpg ~ I(am | vs), mtcars)$layout$p, 1L)
  expect_refused(lasso_path(x, mtcars$mpg, "binomial"), "looks continuous")
  expect_warning(lasso_path(x, mtcars$mpg, "multinomial", lambda = 1), "looks continuous")
  expect_no_warning(lasso_path(x, factor(mtcars$mpg), "multinomial", lambda = 1))
  expect_refused(row_stream(x, family = "binomial"), "needs squared loss")
  expect_refused(row_stream(decy = 1), "`decy`")
  expect_refused(
    lasso_path(cbind(x, am), am, "binomial", penalty.factor = c(am = 0)),
    "unpenalised columns (`am`) has no solution"
  )
  formula <- cbind(time = mpg, status = am) ~ tt(wt)
  expect_refused(lasso_path(formula, mtcars, family = "cox"), "only survival::coxph()")
})

test_that("the level of addNA() is a class", {
  y <- replace(mtcars$cyl, 1:5, NA)
  fit <- lasso_path(x, addNA(factor(y)), "multinomial", lambda = 0.05)
  expect_identical(fit$classnames, c("4", "6", "8", "<NA>"))
  expected <- lasso_path(x, replace(y, 1:5, 9), "multinomial", lambda = 0.05)
  expect_equal(all_coefficients(fit), all_coefficients(expected))
})

test_that("responses are named by their expressions", {
  formula <- cbind(mpg, log(hp), time = qsec) ~ wt
  fit <- lasso_path(formula, mtcars, family = "mgaussian", lambda = 0.1)
  expect_named(coef(add_rows(fit, data = mtcars[1, ])), c("mpg", "log(hp)", "time"))
})

test_that("the summary of an empty Cox model ends its sentence", {
  fit <- lasso_path(x, cbind(time = mtcars$mpg, status = 1), "cox", lambda = 10)
  expect_match(printed(summary(fit)), "0 nonzero coefficients\\.$")
})

test_that("glmnet scores a Huber fit", {
  skip_if_not_installed("glmnet")
  fit <- lasso_path(x, mtcars$mpg, huber_family(2), lambda = c(1, 0.1))
  size <- abs(mtcars$mpg - predict(fit, x))
  scores <- glmnet::assess.glmnet(fit, x, mtcars$mpg)
  expect_equal(c(scores$deviance), colMeans(ifelse(size < 2, size^2, 4 * size - 4)))
  expect_equal(c(scores$mae), colMeans(size))
  expect_equal(coef(update(fit, family = family(fit))), coef(fit))
})
