test_that("each family's scores are those of fits to the training rows", {
  skip_if_not_installed("survival")
  set.seed(1)
  foldid <- rep(1:3, 30)
  lambda <- c(0.1, 0.02)
  problems <- lapply(family_problems(90), with_weights_and_offset)
  problems$groups <- c(problems$binomial, list(group = c(1, 1, 2, 2, 3, 3), alpha = 0.7))
  problems$gaussian_groups <- c(problems$gaussian, list(group = c(1, 2, 1, 2, 3, 3)))
  for (name in names(problems)) {
    problem <- c(problems[[name]], list(lambda = lambda))
    fits <- lapply(1:3, function(k) fit_problem(problem_rows(problem, foldid != k)))
    share <- c(proportions(tapply(problem$weights, foldid, sum)))
    for (measure in setdiff(names(assess(fits[[1]])), "lambda")) {
      if (identical(problem$family, "cox") && measure == "deviance") next
      cv <- cv_problem(problem, foldid = foldid, type.measure = measure, keep = TRUE)
      by_fold <- sapply(1:3, function(k) {
        held <- problem_rows(problem, foldid == k)
        unname(sapply(problem_predictors(fits[[k]], held), oracle_measure, problem = held, measure))
      })
      cvm <- drop(by_fold %*% share)
      expected <- list(cvm = cvm, cvsd = sqrt(drop((by_fold - cvm)^2 %*% share) / 2))
      expect_equal(cv[names(expected)], expected, tolerance = 1e-6, label = paste(name, measure))
      best <- if (measure %in% c("auc", "C")) which.max(cv$cvm) else which.min(cv$cvm)
      expect_identical(cv$lambda.min, lambda[best])
    }
    held <- problem_rows(problem, foldid == 2)
    expect_equal(
      cv$fit.preval[rep_len(foldid == 2, length(cv$fit.preval))],
      c(predict(fits[[2]], held$x, newoffset = held$offset)),
      tolerance = 1e-6, label = name
    )
  }
})

test_that("Cox's deviance is what a fold adds to the partial likelihood, or its own", {
  skip_if_not_installed("survival")
  set.seed(2)
  foldid <- rep(1:3, 20)
  problems <- family_problems()[c("efron", "breslow", "spells")]
  for (problem in lapply(problems, with_weights_and_offset)) {
    # The saturated likelihood is the same at both values, and cancels.
    lambda <- c(0.2, 0.02)
    gain <- function(fit, rows) {
      part <- problem_rows(problem, rows)
      diff(unname(sapply(problem_predictors(fit, part), cox_misfit, problem = part)))
    }
    gains <- sapply(1:3, function(k) {
      fit <- fit_problem(problem_rows(problem, foldid != k), lambda = lambda)
      c(gain(fit, foldid > 0) - gain(fit, foldid != k), gain(fit, foldid == k))
    })
    found <- sapply(c(TRUE, FALSE), function(grouped) {
      diff(cv_problem(problem, foldid = foldid, lambda = lambda, grouped = grouped)$cvm)
    })
    expect_equal(found, rowSums(gains) / sum(problem$weights), tolerance = 1e-6)
  }
})

test_that("the deviances of R's links and variances are those of their family objects", {
  set.seed(3)
  x <- matrix(runif(120), 60)
  amount <- rgamma(60, 20, 20) * (2 + x[, 1])
  families <- list(
    binomial("cauchit"), binomial("cloglog"), binomial(), Gamma(), inverse.gaussian(),
    poisson("sqrt"), poisson("identity"), gaussian("log"), quasi(power(1 / 3), "mu"),
    if (requireNamespace("MASS", quietly = TRUE)) MASS::negative.binomial(3)
  )
  for (family in Filter(length, families)) {
    y <- if (family$family == "binomial") rbinom(60, 1, x[, 1]) else amount
    cv <- cv_lasso(x, y, 3, lambda = 0.01, family = family, grouped = FALSE, keep = TRUE)
    losses <- family$dev.resids(y, family$linkinv(c(cv$fit.preval)), rep(1, 60))
    expect_equal(c(cv$cvm, cv$cvsd), c(mean(losses), sd(losses) / sqrt(60)), label = family$link)
  }
})

test_that("the fields of every family equal those of converged cv.glmnet", {
  skip_if_not_installed("glmnet")
  set.seed(4)
  problems <- family_problems(90)[c("binomial", "poisson", "multinomial", "grouped", "mgaussian")]
  fields <- c("lambda", "cvm", "cvsd", "lambda.min", "lambda.1se", "index", "name", "fit.preval")
  for (problem in lapply(problems, with_weights_and_offset)) {
    for (measure in setdiff(glmnet::glmnet.measures(problem$family), "default")) {
      arguments <- c(problem, list(
        foldid = rep(1:3, 30), lambda = c(0.1, 0.05, 0.01), type.measure = measure, keep = TRUE,
        grouped = measure != "mae"
      ))
      # glmnet does not keep the intercepts' sum at 0 beside an offset.
      if (problem$family == "multinomial") arguments$offset <- NULL
      reference <- do.call(converged, c(glmnet::cv.glmnet, arguments))
      found <- cv_problem(arguments)
      expect_equal(found[fields], reference[fields], tolerance = 1e-4, ignore_attr = "names")
      expect_identical(found$name, reference$name)
    }
  }
})

test_that("a relaxed fit has glmnet's fields, and its methods use the chosen gamma", {
  skip_if_not_installed("glmnet")
  set.seed(5)
  for (problem in family_problems(90)[c("gaussian", "binomial")]) {
    arguments <- c(problem, list(
      foldid = rep(1:3, 30), lambda = c(0.15, 0.08, 0.04, 0.01), relax = TRUE, gamma = c(0.5, 0),
      keep = TRUE
    ))
    cv <- cv_problem(arguments)
    reference <- do.call(converged, c(glmnet::cv.glmnet, arguments))
    fields <- c("cvm", "index", "relaxed", "fit.preval")
    expect_equal(cv[fields], reference[fields], tolerance = 1e-3, ignore_attr = "names")
    expect_named(cv$relaxed, names(reference$relaxed))
    for (s in c("lambda.min", "lambda.1se")) {
      expect_equal(plain(coef(cv, s = s)), plain(coef(reference, s = s)), tolerance = 1e-3)
    }
  }
  at <- function(method, ...) method(cv$glmnet.fit, ..., s = 0.03, gamma = cv$relaxed$gamma.min)
  expect_equal(predict(cv, problem$x, 0.03, gamma = "gamma.min"), at(predict, problem$x))
  expect_equal(deviance(cv, 0.03, gamma = "gamma.min"), at(deviance))
  expect_refused(coef(cv, gamma = "best"), "`gamma`")
  expect_output(print(cv), "Binomial Deviance.*Gamma +Lambda")
  expect_output(print(summary(cv)), "and gamma =")
  withr::local_pdf(NULL)
  expect_silent(plot(cv))
  expect_silent(plot(cv, se.bands = FALSE))
  skip_if_not_installed("ggplot2")
  expect_identical(generics::tidy(cv)$gamma, rep(c(0, 0.5), each = 4))
  expect_equal(generics::glance(cv)$gamma.1se, cv$relaxed$gamma.1se)
  expect_setequal(ggplot2::layer_data(ggplot2::autoplot(cv), 2)$y, generics::tidy(cv)$estimate)
})

test_that("relaxed folds blend their own refits, with several predictors and from streams", {
  set.seed(6)
  foldid <- rep(1:3, 30)
  problems <- lapply(family_problems(90), with_weights_and_offset)
  for (problem in problems[c("gaussian", "mgaussian", "efron")]) {
    problem <- c(problem, list(lambda = c(0.2, 0.05), relax = TRUE))
    blend <- cv_problem(problem, foldid = foldid, keep = TRUE)$fit.preval[["g:0.25"]]
    held <- problem_rows(problem, foldid == 1)
    fit <- fit_problem(problem_rows(problem, foldid != 1))
    expected <- predict(fit, held$x, newoffset = held$offset, gamma = 0.25)
    expect_equal(blend[rep_len(foldid == 1, length(blend))], c(expected), tolerance = 1e-6)
  }
  x <- problems$gaussian$x
  y <- problems$gaussian$y
  streams <- lapply(1:3, function(k) add_rows(row_stream(), x[foldid == k, ], y[foldid == k]))
  run <- function(...) cv_lasso(..., lambda = c(0.3, 0.1), relax = TRUE)$relaxed
  expect_equal(run(streams), run(x, y, foldid = foldid), tolerance = 1e-6)
})

test_that("a blend without a refit is NA, and is never chosen", {
  set.seed(7)
  x <- matrix(rnorm(40 * 60), 40)
  y <- x[, 1] + x[, 2] + rnorm(40) > 0
  run <- function(...) cv_lasso(x, y, foldid = rep(1:4, 10), family = "binomial", relax = TRUE, ...)
  cv <- run(nlambda = 20)
  refitted <- cv$relaxed$statlist[["g:0"]]$cvm
  expect_identical(is.na(refitted[c(1, 20)]), c(FALSE, TRUE))
  expect_false(anyNA(cv$cvm))
  expect_false(anyNA(plain(coef(cv, s = "lambda.min"))))
  expect_refused(run(lambda = 1e-3, gamma = 0), "Add 1 to `gamma`")
})

test_that("maxp limits the refits of the folds too", {
  set.seed(12)
  problem <- c(family_problems()$multinomial, list(lambda = 0.25 * 0.85^(0:11), relax = TRUE))
  foldid <- rep(1:3, 20)
  sizes <- sapply(0:3, function(k) fit_problem(problem_rows(problem, foldid != k))$df)
  cv <- cv_problem(problem, foldid = foldid, maxp = 2)
  expect_identical(is.na(cv$relaxed$statlist[["g:0"]]$cvm), rowSums(sizes > 2) > 0)
})

test_that("rare classes and few events give a result for every seed", {
  y <- rep(1:0, c(3, 37))
  responses <- list(
    binomial = y, poisson = 2 * y, cox = cbind(time = c(5, 20, 30, 1:37), status = y),
    multinomial = c("a", "a", rep(c("b", "c"), 19))
  )
  # These seeds first draw all three rare rows into one fold.
  confined <- Filter(function(seed) {
    length(unique(withr::with_seed(seed, random_folds(5, 40))[1:3])) == 1
  }, 1:100)
  x <- withr::with_seed(1, matrix(rnorm(40 * 4), 40))
  for (seed in c(1:3, confined[1:2])) {
    for (family in names(responses)) {
      set.seed(seed)
      expect_silent(cv <- cv_lasso(x, responses[[family]], 5, family = family, keep = TRUE))
      expect_true(all(is.finite(c(cv$cvm, cv$cvsd, cv$fit.preval))))
    }
  }
})

test_that("rows that every fit needs are never held out, with a warning", {
  set.seed(8)
  x <- matrix(rnorm(40 * 3), 40)
  y <- rep(1:0, c(1, 39))
  foldid <- rep(1:4, 10)
  expect_warning(
    cv <- cv_lasso(x, y, foldid = foldid, lambda = 0.01, family = "binomial", keep = TRUE),
    "class `1`.*never held out",
    class = "interpolasso_input_warning"
  )
  expect_identical(which(is.na(cv$fit.preval)), 1L)
  train <- foldid != 1 | y == 1
  fit <- lasso_path(x[train, ], y[train], lambda = 0.01, family = "binomial")
  expect_equal(cv$fit.preval[!train], c(predict(fit, x[!train, ])), tolerance = 1e-6)
  expect_refused(cv_lasso(x, y, foldid = y + 1, family = "binomial"), "`foldid`")
})

test_that("folds too small for a measure fall back, and folds without a solution say so", {
  set.seed(9)
  problems <- family_problems(30, 3)
  falls_back <- function(problem, ...) {
    expect_warning(cv <- cv_problem(problem, lambda = 0.1, ...), "is used")
    expect_named(cv$name, "deviance")
  }
  falls_back(problems$binomial, nfolds = 5, type.measure = "auc")
  falls_back(problems$efron, nfolds = 30, type.measure = "C")
  falls_back(problems$efron, nfolds = 5, grouped = FALSE)
  # Only the last row keeps the classes from being separable.
  expect_warning(
    cv <- cv_lasso(
      c(1:11, 2), rep(0:1, each = 6),
      foldid = rep(1:3, 4), lambda = c(0.1, 0), family = "binomial"
    ),
    "1 fold lack a solution"
  )
  expect_identical(is.na(cv$cvm), c(FALSE, TRUE))
  expect_identical(cv$lambda.min, 0.1)
})

test_that("a family's grid grows while the best score is at its end, and stays above 0", {
  set.seed(10)
  problem <- family_problems(200, 3)$poisson
  run <- function(...) cv_problem(problem, foldid = rep(1:4, 50), relax = TRUE, gamma = 1, ...)
  cv <- run(nlambda = 3, lambda.min.ratio = 0.6)
  expect_gt(length(cv$lambda), 3)
  expect_gt(min(cv$lambda), 0)
  given <- run(lambda = cv$lambda)
  expect_equal(cv$cvm, given$cvm, tolerance = 1e-6)
  expect_equal(coef(cv$glmnet.fit, gamma = 0), coef(given$glmnet.fit, gamma = 0), tolerance = 1e-6)
})

test_that("storage, formulas, threads and workers do not change a family's result", {
  set.seed(11)
  problems <- family_problems()[c("multinomial", "spells", "own")]
  run <- function(change = identity, ...) {
    lapply(problems, function(problem) {
      problem$x <- change(problem$x * (problem$x > 1))
      cv <- cv_problem(problem, foldid = rep(1:3, 20), lambda = c(0.1, 0.03), keep = TRUE, ...)
      cv[c("cvm", "cvsd", "fit.preval")]
    })
  }
  expected <- run()
  expect_equal(run(as_sparse), expected, tolerance = 1e-6)
  expect_identical(run(threads = 2), expected)
  cv <- cv_lasso(Species ~ ., iris, foldid = rep(1:3, 50), lambda = 0.1, family = "multinomial")
  direct <- cv_lasso(iris[1:4], iris$Species, 3, rep(1:3, 50), lambda = 0.1, family = "multinomial")
  expect_equal(cv$cvm, direct$cvm)
  terms <- cv_lasso(breaks ~ ., warpbreaks, nlambda = 5, family = "poisson", group = "terms")
  expect_equal(coef(update(terms$glmnet.fit))[, 1:5], coef(terms$glmnet.fit)[, 1:5])
  skip_if_not_installed("bigmemory")
  expect_equal(run(bigmemory::as.big.matrix), expected, tolerance = 1e-6)
  skip_if_not_installed("future.apply")
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(run(), expected)
})

test_that("a function in exclude gets each fold's response as it was given", {
  seen <- list()
  spy <- function(x, y, ...) {
    seen[[length(seen) + 1]] <<- y
    1
  }
  foldid <- rep(1:3, 50)
  cv_lasso(iris[1:4], iris$Species, 3, foldid, lambda = 0.1, exclude = spy, family = "multinomial")
  expect_identical(seen[[3]], iris$Species[foldid != 2])
})

test_that("a measure of another family and a stray gamma are reported", {
  run <- function(...) cv_lasso(hadamard, c(1, 4, 2, 7), lambda = 1, family = "poisson", ...)
  expect_refused(run(type.measure = "class"), "`type.measure`")
  expect_refused(run(relax = TRUE, gamma = 2), "`gamma`")
  expect_refused(cv_lasso(hadamard, -hadamard_y, family = "poisson"), "`y` must be at least 0")
  expect_refused(run(relax = NA), "`relax`")
  expect_warning(run(gamma = 0.5), "`gamma`", class = "interpolasso_input_warning")
  expect_refused(coef(run(), gamma = 0), "`relax = TRUE`")
})
