test_that("tidy and glance give the fit's numbers", {
  skip_if_not_installed("generics")
  fit <- lasso_path(hadamard, hadamard_y, lambda = c(2.5, 1))
  expect_equal(as.data.frame(generics::tidy(fit)), data.frame(
    term = c("(Intercept)", "a", "(Intercept)", "a", "b"), step = c(1, 1, 2, 2, 2),
    estimate = c(10, 0.5, 10, 2, 1), lambda = c(2.5, 2.5, 1, 1, 1),
    dev.ratio = fit$dev.ratio[c(1, 1, 2, 2, 2)]
  ))
  expect_equal(generics::tidy(fit, s = 2, return_zeros = TRUE)$estimate, c(10, 1, 0, 0))
  expect_equal(as.list(generics::glance(fit)[c("nulldev", "nobs")]), list(nulldev = 53, nobs = 4))
  single <- min_norm(rbind(c(1, 0, 1), c(0, 1, 1)), c(3, 1))
  expect_equal(as.list(generics::tidy(single)), list(term = c("V1", "V3"), estimate = c(2, 1)))
  expect_equal(generics::glance(single)$l1.norm, 3)
  cv <- cv_lasso(mpg ~ ., mtcars, foldid = rep(1:4, 8))
  expect_identical(generics::tidy(cv)$conf.high, cv$cvup)
  expect_identical(generics::glance(cv)$lambda.1se, cv$lambda.1se)
})

test_that("caret's resampled errors are those of cv_lasso", {
  # Loading caret asks the system for its time zone, which some cannot tell.
  withr::local_timezone("UTC")
  skip_if_not_installed("caret")
  foldid <- rep(1:4, 8)
  control <- caret::trainControl("cv", index = lapply(1:4, function(fold) which(foldid != fold)))
  train <- function(...) {
    suppressPackageStartupMessages(
      caret::train(mpg ~ ., mtcars, method = caret_lasso(), trControl = control, ...)
    )
  }
  lambda <- c(0.1, 0.5, 2)
  tuned <- train(tuneGrid = expand.grid(alpha = c(1, 0.5), lambda = lambda))
  for (alpha in c(1, 0.5)) {
    cv <- cv_lasso(mpg ~ ., mtcars, foldid = foldid, lambda = lambda, alpha = alpha, type = "mae")
    expect_equal(tuned$results$MAE[tuned$results$alpha == alpha], rev(cv$cvm), tolerance = 1e-7)
  }
  best <- lasso_path(mpg ~ ., mtcars, lambda = tuned$bestTune$lambda, alpha = tuned$bestTune$alpha)
  expect_equal(predict(tuned, mtcars), fitted(best)[, 1])
  expect_identical(caret::predictors(tuned), names(which(best$beta[, 1] != 0)))
  expect_identical(nrow(caret::varImp(tuned)$importance), 10L)
  importance <- caret::varImp(tuned, lambda = 1, scale = FALSE)$importance$Overall
  expect_equal(importance, abs(plain(coef(best, s = 1))[-1]))
  expect_identical(nrow(train(tuneLength = 2)$results), 4L)
})

test_that("the parsnip engine fits and predicts at its penalty", {
  skip_if_not_installed("parsnip")
  data <- transform(mtcars, cyl = factor(cyl))
  model <- parsnip::linear_reg(penalty = 0.5, mixture = 0.7)
  model <- parsnip::set_engine(model, "interpolasso", upper.limits = 0)
  fit <- parsnip::fit(model, mpg ~ ., data, case_weights = parsnip::importance_weights(data$gear))
  direct <- lasso_path(mpg ~ ., data, lambda = 0.5, alpha = 0.7, upper.limits = 0, weights = gear)
  expect_equal(predict(fit, data)$.pred, plain(fitted(direct)))
  several <- parsnip::multi_predict(fit, data[1:2, ], penalty = c(1, 0.1))
  expect_equal(several$.pred[[2]]$.pred, unname(fitted(direct, s = c(0.1, 1))[2, ]))
  expect_equal(generics::tidy(fit)$estimate, generics::tidy(direct)$estimate)
  expect_equal(generics::tidy(fit, penalty = 1)$estimate, generics::tidy(direct, s = 1)$estimate)
  open <- parsnip::fit(parsnip::linear_reg(engine = "interpolasso"), mpg ~ ., data)
  expect_refused(predict(open, data), "`penalty` must be one number")
})

test_that("caret tunes classifiers and counts, with the errors of cv_lasso", {
  withr::local_timezone("UTC")
  skip_if_not_installed("caret")
  set.seed(1)
  problems <- family_problems()
  problems$binomial$y <- factor(problems$binomial$y, 1:0, c("yes", "no"))
  foldid <- rep(1:3, 20)
  index <- lapply(1:3, function(fold) which(foldid != fold))
  lambda <- c(0.01, 0.1)
  for (problem in problems[c("binomial", "multinomial", "poisson")]) {
    classes <- is.factor(problem$y)
    control <- caret::trainControl("cv", index = index, classProbs = classes)
    train <- function(...) {
      given <- problem[c("x", "y", if (!classes) "family")]
      arguments <- c(given, list(method = caret_lasso(), trControl = control, ...))
      suppressPackageStartupMessages(do.call(caret::train, arguments))
    }
    tuned <- train(tuneGrid = data.frame(alpha = 1, lambda))
    measure <- if (classes) "class" else "mae"
    cv <- cv_problem(problem, foldid = foldid, lambda = lambda, type.measure = measure)
    errors <- if (classes) 1 - tuned$results$Accuracy else tuned$results$MAE
    expect_equal(errors, rev(cv$cvm), tolerance = 1e-6)
    mean <- drop(predict(cv, problem$x, s = tuned$bestTune$lambda, type = "response"))
    found <- predict(tuned, problem$x, type = if (classes) "prob" else "raw")
    if (classes) expect_named(found, levels(problem$y))
    if (problem$family == "binomial") found <- found$no
    expect_equal(unname(unlist(found)), c(mean), tolerance = 1e-6)
    expect_length(caret::varImp(tuned)$importance, predictors_of(problem))
    expect_identical(nrow(train(tuneLength = 2)$results), 4L)
  }
})

test_that("predictions are shaped for parsnip, even for one row and with an unused level", {
  fit <- lasso_path(Species ~ ., iris[51:150, ], lambda = 0.1, family = "binomial")
  object <- list(fit = fit, spec = list(mode = "classification"), lvl = levels(iris$Species))
  shaped <- function(type) parsnip_predictions(predict(fit, iris[150, ], type = type), object)
  expect_identical(shaped("class"), iris$Species[150])
  last <- c(predict(fit, iris[150, ], type = "response"))
  expect_equal(shaped("response"), data.frame(setosa = 0, versicolor = 1 - last, virginica = last))
})

test_that("the parsnip engine classifies and fits counts", {
  skip_if_not_installed("parsnip")
  fit <- function(model, formula, data) {
    parsnip::fit(model(penalty = 0.05, engine = "interpolasso"), formula, data)
  }
  species <- fit(parsnip::multinom_reg, Species ~ ., iris)
  direct <- lasso_path(Species ~ ., iris, lambda = 0.05, family = "multinomial")
  expect_equal(as.matrix(predict(species, iris, "prob")), fitted(direct)[, , 1], ignore_attr = TRUE)
  several <- parsnip::multi_predict(species, iris[1:2, ], "prob", penalty = c(0.2, 0.1))$.pred[[2]]
  expect_equal(several$.pred_setosa, unname(fitted(direct, s = c(0.1, 0.2))[2, 1, ]))
  cars <- transform(mtcars, am = factor(am))
  gears <- fit(parsnip::logistic_reg, am ~ wt + hp, cars)
  expected <- factor(c(predict(gears$fit, type = "class")))
  expect_identical(predict(gears, cars)$.pred_class, expected)
  counts <- fit(parsnip::poisson_reg, carb ~ wt + hp, cars)
  expect_equal(predict(counts, cars)$.pred, plain(fitted(counts$fit)))
})
