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
