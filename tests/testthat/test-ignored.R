# Arguments and kinds of data that must be honoured or refused, and never passed over.

# Small whole numbers in bit64's format, made without that package.
as_integer64 <- function(values) {
  words <- rbind(as.integer(values), ifelse(values < 0, -1L, 0L))
  bytes <- writeBin(c(words), raw(), endian = "little")
  structure(readBin(bytes, "double", length(values), endian = "little"), class = "integer64")
}

test_that("64-bit integers are read by value, with bit64 or without", {
  data <- data.frame(y = c(3, 1, 4, 1, 5, 9, 2), a = c(2, 7, -1, 8, 2, 8, 1), w = c(1:6, 2))
  wide <- structure(lapply(data, as_integer64), class = "data.frame", row.names = c(NA, -7L))
  results <- function(data, plain) {
    fit <- min_norm(y ~ a + w, plain)
    by_matrix <- min_norm(plain[-1], plain$y)
    x <- structure(c(unclass(data$a), unclass(data$w)), dim = c(7, 2), class = oldClass(data$a))
    a <- data$a
    list(
      predict(fit, data), coef(add_rows(fit, data)), predict(by_matrix, data),
      predict(by_matrix, x), coef(min_norm(data[-1], data$y, weights = data$w, offset = data$a)),
      coef(min_norm(y ~ a + log(w), data, weights = w^2)), coef(min_norm(plain$y ~ exp(a / 9))),
      coef(min_norm(add_rows(add_rows(row_stream(), y ~ ., plain), data))),
      coef(add_columns(min_norm(plain$w, plain$y), data$a)), ridge_path(x, data$y, data$w)$beta,
      error_curve(ridge_path(y ~ ., plain), data)$test
    )
  }
  expected <- results(data, data)
  expect_equal(expected[[1]], fitted(lm(y ~ a + w, data)))
  expect_equal(in_new_process(results, wide, data), expected)
  skip_if_not_installed("bit64")
  expect_identical(wide$a, bit64::as.integer64(data$a))
  expect_equal(results(wide, data), expected)
  large <- bit64::as.integer64(c("-9000000000000000000", NA))
  expect_equal(predict(min_norm(1, 2), large), c(-1.8e19, NA))
})

test_that("contrasts of any kind are lm's", {
  data <- withr::with_seed(1, mixed_frame())
  data$f <- factor(rep(c("p", "q", "r", "s"), 15))
  trend <- function(n) cbind(linear = seq_len(n))
  kinds <- list(
    c(-3, -1, 1, 3), trend, trend(4), contr.treatment, "contr.treatment", contr.poly,
    function(n) contr.treatment(n, base = n), cbind(1:4, c(0, 1, 0, 0))
  )
  for (formula in c(y ~ g + f + a, y ~ f + a, y ~ g + f * a, y ~ 0 + g + f)) {
    for (kind in kinds) {
      reference <- lm(formula, data, contrasts = list(f = kind))
      fit <- min_norm(formula, data, contrasts = list(f = kind))
      expect_equal(coef(fit), coef(reference))
      expect_equal(predict(fit, data[2:3, ]), fitted(reference)[2:3])
    }
    unused <- function(...) min_norm(formula, data, subset = f != "q", ...)
    expect_refused(unused(contrasts = list(f = contr.sum(4))), "the 3 levels of `f`")
    expect_refused(unused(contrasts = list(f = "contr.absent")), "contr.absent")
  }
  contrasts(data$f, 1) <- trend(4)
  expect_equal(coef(min_norm(y ~ g + f, data)), coef(lm(y ~ g + f, data)))
  expect_warning(fit <- min_norm(y ~ g + f, data, subset = f != "q"), "of `f` are dropped")
  expect_equal(coef(fit), suppressWarnings(coef(lm(y ~ g + f, data, subset = f != "q"))))
})

test_that("columns come in model.matrix's order", {
  expect_columns <- function(formula, data) {
    expected <- model.matrix(formula, data)
    expected <- expected[, attr(expected, "assign") > 0, drop = FALSE]
    found <- formula_rows(formula, data)$x
    expect_equal(found, expected, label = deparse1(formula))
  }
  expect_columns(mpg ~ . - wt + wt * am, mtcars)
  expect_columns(terms(mpg ~ wt:hp + qsec + log(disp) + am, keep.order = TRUE), mtcars)
  set.seed(2)
  data <- mixed_frame(20)
  operands <- c(
    names(data)[-c(1, 4)], "`b c`", "log(w)", "a:g", "w * a", "h * l", "(a + o)", "g / w", "l:a"
  )
  for (k in 1:150) {
    signs <- sample(c("+", "-"), 5, TRUE, c(3, 1))
    text <- paste(signs, sample(operands, 5, TRUE), collapse = " ")
    formula <- as.formula(paste("y ~", sample(c(".", "0 + .", "0", "1"), 1), text, "+ I(a^2)"))
    expect_columns(formula, data)
    expect_columns(terms(formula, data = data, keep.order = TRUE), data)
  }
})

test_that("a terms object brings its bases", {
  terms <- terms(lm(mpg ~ poly(wt, 2) + hp, mtcars))
  expect_equal(coef(min_norm(terms, mtcars[1:12, ])), coef(lm(terms, mtcars[1:12, ])))
})

test_that("a response of times counts in its own units, which later rows must keep", {
  data <- data.frame(a = c(1, 4, 2, 8, 5), wait = as.difftime(c(3, 1, 4, 1, 5), units = "days"))
  expected <- coef(lm(wait ~ a, data))
  hours <- data
  units(hours$wait) <- "hours"
  stream <- add_rows(row_stream(), wait ~ a, data)
  by_matrix <- min_norm(data["a"], data$wait, intercept = TRUE)
  for (fit in list(add_rows(min_norm(wait ~ a, data), data), by_matrix, min_norm(stream))) {
    expect_equal(coef(fit), expected)
  }
  expect_refused(add_rows(stream, hours), "difftime in days")
  expect_refused(merge(stream, add_rows(row_stream(), wait ~ a, hours)), "difftime in days")
  expect_refused(add_rows(by_matrix, hours["a"], hours$wait), "difftime in days")
  expect_refused(error_curve(cv_lasso(wait ~ a, data), hours), "difftime in days")

  start <- as.POSIXct("2020-01-01", "UTC")
  spans <- data.frame(y = c(1, 3, 2), start, end = start + 3600 * c(2, 30, 50))
  expect_refused(predict(min_norm(y ~ I(end - start), spans), spans[2:3, ]), "difftime in hours")
})

test_that("a sparse vector is one row", {
  row <- Matrix::sparseVector(2L, 2, 3)
  expect_equal(plain(predict(lasso_path(hadamard, hadamard_y), row, s = 0)), 14)
  expect_identical(nobs(add_rows(add_rows(row_stream(), row, 1), row, 2)), 2)
})

test_that("numbers that were left as text are pointed out", {
  set.seed(3)
  numbers <- round(runif(30, 1, 99), 2)
  fit <- function(price) min_norm(y ~ ., data.frame(y = 1:30, a = rnorm(30), price))
  commas <- chartr(".", ",", numbers)
  for (text in list(commas, factor(commas), rep(commas[1:3], 10), c("?", round(numbers[-1])))) {
    expect_warning(fit(text), "`price` holds numbers as text", class = "interpolasso_input_warning")
  }
  codes <- list(sprintf("%05d", 1:30), factor(numbers), cut(numbers, 12), paste0("id", 1:30))
  for (column in codes) expect_silent(fit(column))
})

test_that("deviance is the weighted sum of squared residuals at any s", {
  cv <- cv_lasso(mpg ~ ., mtcars, foldid = rep(1:4, 8), weights = gear)
  squares <- function(s) sum(mtcars$gear * (mtcars$mpg - predict(cv, mtcars, s = s))^2)
  expect_equal(deviance(cv), squares("lambda.1se"))
  expect_equal(deviance(cv, s = c(0.77, 0)), c(squares(0.77), squares(0)))
  expect_equal(deviance(update(cv, keep.data = FALSE), s = "lambda.min"), squares("lambda.min"))
  stream <- add_rows(row_stream(), mpg ~ ., mtcars, weights = gear)
  expect_equal(deviance(lasso_path(stream), s = 0.77), squares(0.77))
})

test_that("huge weights act as equal ones", {
  huge <- rep(1e307, 32)
  for (fitter in list(lasso_path, ridge_path)) {
    fit <- fitter(mpg ~ ., mtcars, lambda = c(1, 0), weights = huge)
    equal <- fitter(mpg ~ ., mtcars, lambda = c(1, 0))
    expect_equal(error_curve(fit, mtcars, weights = huge), error_curve(equal, mtcars))
    expect_identical(deviance(fit), c(Inf, Inf))
    small <- fitter(I(mpg / 1000) ~ ., mtcars, lambda = 0, weights = huge)
    expect_equal(deviance(small) / 1e301, deviance(lm(mpg ~ ., mtcars)))
    expect_equal(small$nulldev / 1e301, equal$nulldev)
    exact <- fitter(hadamard, 1e9 * hadamard_y, 0, weights = huge[1:4], keep.data = FALSE)
    expect_false(anyNA(deviance(exact)))
  }
})

test_that("rows without weight never count in the estimate of risk", {
  set.seed(4)
  data <- regression_data(60, 8)
  weights <- rep(c(1, 1, 0), 20)
  expected <- estimate_risk(lasso_path(data$x[weights > 0, ], data$y[weights > 0], c(1, 0.1)))
  stream <- add_rows(row_stream(), data$x[1:30, ], data$y[1:30], weights[1:30])
  stream <- merge(stream, add_rows(row_stream(), data$x[-1:-30, ], data$y[-1:-30], weights[-1:-30]))
  fit <- lasso_path(data$x, data$y, c(1, 0.1), weights = weights, keep.data = FALSE)
  expect_equal(estimate_risk(fit), expected)
  expect_equal(estimate_risk(lasso_path(stream, c(1, 0.1))), expected)
})

test_that("a summary ranks by standardised effect, and shows as many rows as it is asked to", {
  skip_if_not_installed("MASS")
  boston <- MASS::Boston
  effects <- coef(lm(medv ~ ., boston))[-1] * sapply(boston[-14], sd) * sqrt(505 / 506)
  effects <- effects[order(-abs(effects))]
  stream <- add_rows(row_stream(), medv ~ ., boston)
  sparse <- as_sparse(as.matrix(boston[-14]))
  summaries <- list(
    summary(lasso_path(medv ~ ., boston), s = 0), summary(min_norm(medv ~ ., boston)),
    summary(ridge_path(sparse, boston$medv, keep.data = FALSE)), summary(min_norm(stream)),
    summary(lasso_path(stream, 0, keep.data = FALSE)),
    summary(cv_lasso(medv ~ ., boston, lambda = 1:0, keep.data = FALSE), s = 0),
    summary(min_norm(medv ~ ., rbind(boston, 9), weights = rep(3:2 * 1:0, c(506, 1))))
  )
  for (summary in summaries) {
    expect_equal(summary$effects, effects)
    expect_named(summary$coefficients, names(effects))
  }
  fit <- min_norm(diag(30), 1:30)
  shown <- function(...) sum(grepl("^V[0-9]", capture.output(print(...))))
  expect_identical(shown(summary(fit)), 20L)
  expect_identical(shown(summary(fit, rows = Inf)), 30L)
  expect_identical(shown(summary(fit), rows = Inf), 30L)
})

test_that("the heading gives a rank that is not full", {
  heading <- function(fit, rank) paste(fit_heading(`[[<-`(fit, "rank", rank), ""), collapse = "")
  fit <- min_norm(diag(5), 1:5, intercept = TRUE)
  for (rank in list(NULL, NA_integer_, 4L)) expect_no_match(heading(fit, rank), "rank")
  expect_match(heading(fit, 3L), "numerical rank is 3, of a possible 4")
  expect_match(heading(min_norm(diag(5), 1:5), 4L), "rank is 4, of a possible 5")
})

test_that("no method swallows an unknown argument", {
  withr::local_pdf(NULL)
  results <- withr::with_seed(1, every_result())
  results$summary <- summary(results$path)
  methods <- getNamespaceInfo("interpolasso", "S3methods")
  # These have no dots, take data in them, or belong to a data frame or to parsnip.
  others <- c("dim", "dimnames", "fit_overview", "solve_at", "[", "rbind", "multi_predict")
  fitters <- setdiff(getNamespaceExports("interpolasso"), "add_rows")
  for (k in which(!methods[, 1] %in% c(others, fitters, "update"))) {
    method <- get(unlist(methods[k, 3]), asNamespace("interpolasso"))
    class <- sub("default", "lasso_path", methods[k, 2])
    object <- Find(function(result) inherits(result, class), results)
    label <- toString(methods[k, 1:2])
    expect_error(method(object, stray = 1), "`stray`|only with streams", label = label)
  }
  expect_refused(update(results$path, x = hadamard, y = hadamard_y, stray = 1), "`stray`")
  expect_refused(add_rows(min_norm(mpg ~ wt, mtcars), 1, 2, data = mtcars), "not both")
})

test_that("what R itself passes to methods is accepted", {
  fit <- min_norm(mpg ~ wt, mtcars)
  expect_equal(sigma(fit), sigma(lm(mpg ~ wt, mtcars)))
  expect_identical(as.formula(fit), formula(fit))
  results <- withr::with_seed(1, every_result())
  expect_output(print(c(results, list(summary(fit))), digits = 3, quote = FALSE, na.print = "-"))
  curves <- lapply(1:2, function(snr) risk_curve(sparse_model(0.1, snr), 2:3))
  expect_length(unique(do.call(rbind, c(curves, make.row.names = FALSE))$model), 2)
})

test_that("data that are given again for an exact answer must be the fit's own", {
  fit <- lasso_path(hadamard, hadamard_y, upper.limits = 9)
  exact <- function(...) coef(fit, s = 1, exact = TRUE, ...)
  own <- exact(x = hadamard, y = hadamard_y, weights = rep(1, 4), upper.limits = 9)
  expect_equal(plain(own), c(10, 2, 1, 0))
  expect_refused(exact(x = 2 * hadamard), "`x` differs")
  expect_refused(exact(weights = 1:4), "`weights` differs")
  expect_refused(exact(penalty.factor = 1:3), "`penalty.factor` differs")
  expect_refused(predict(fit, x = hadamard), "Unknown argument: `x`")
})

test_that("a fit that glmnet relaxed is relaxed on its grid, and refused off it", {
  skip_if_not_installed("glmnet")
  x <- rbind(hadamard, hadamard)
  y <- rep(hadamard_y, 2)
  relaxed <- glmnet::relax.glmnet(lasso_path(x, y, c(2.5, 1)), x = x, y = y)
  expect_coef(relaxed, c(10, 3, 2, 0), s = 1, gamma = 0, tolerance = 1e-4)
  expect_equal(plain(predict(relaxed, x, s = 1, gamma = 0))[1], 15, tolerance = 1e-4)
  expect_coef(relaxed, c(10, 1.5, 0.5, 0), s = 1.5)
  expect_refused(coef(relaxed, s = 1.5, gamma = 0), "relax.glmnet")
  expect_refused(coef(relaxed$relaxed, s = 1.5), "relax.glmnet")
})

test_that("tidy and caret's callbacks take a penalty", {
  skip_if_not_installed("generics")
  fit <- lasso_path(hadamard, hadamard_y, lambda = 2.5)
  expect_equal(generics::tidy(fit, penalty = 1)$estimate, c(10, 2, 1))
  cv <- cv_lasso(mpg ~ ., mtcars, foldid = rep(1:4, 8))
  tidied <- generics::tidy(cv, s = "lambda.min", return_zeros = TRUE)
  expect_equal(tidied$estimate, plain(coef(cv, s = "lambda.min")))
  model <- caret_lasso()
  expect_equal(model$varImp(fit, lambda = 1), data.frame(Overall = c(a = 2, b = 1, c = 0)))
  expect_identical(model$predictors(fit, lambda = 1), c("a", "b"))
  expect_identical(model$predictors(fit), "a")
  expect_refused(model$varImp(fit, stray = 1), "`stray`")
})

test_that("each graphical parameter changes the picture, and none outlasts it", {
  picture <- function(object, ...) {
    file <- withr::local_tempfile()
    withr::with_pdf(file, compress = FALSE, code = {
      before <- par(style_parameters)
      plot(object, ...)
      expect_identical(par(style_parameters), before)
    })
    grep("Date", readLines(file, warn = FALSE), invert = TRUE, value = TRUE, useBytes = TRUE)
  }
  curve <- risk_curve(sparse_model(0.1, 4), c(0.5, 2, 4), c("l1", "l2"))
  cv <- cv_lasso(mpg ~ ., mtcars, foldid = rep(1:4, 8), nlambda = 5)
  differs <- function(object, settings) {
    for (name in names(settings)) {
      styled <- do.call(picture, c(list(object), settings[name]))
      expect_false(identical(styled, picture(object)), label = name)
    }
  }
  expect_identical(picture(curve), picture(curve))
  differs(curve, list(
    lty = c("solid", "dotted"), lwd = 3, type = "b", col.axis = 2, xaxt = "n", bty = "n", las = 2,
    tck = 0.02, sub = "text", cex.lab = 2, frame.plot = FALSE, family = "serif", xaxs = "i"
  ))
  differs(cv, list(pch = "x", cex = 2, panel.last = quote(graphics::grid())))
  differs(cv$glmnet.fit, list(lty = 1:3))
})

test_that("a design function is scored on new rows of the same columns, or refused", {
  set.seed(5)
  model <- sparse_model(eps = 0.5, snr = 4)
  pool <- matrix(rnorm(60 * 200), 60) / sqrt(40)
  risk <- function(design, ...) simulate_risk(model, 40, p = 10, design = design, ...)
  expect_refused(risk(function(n, p) pool[seq_len(n), seq_len(p)]), "the same rows each time")
  expect_refused(risk(function(n, p) pool[sample(n), seq_len(p)]), "the same rows each time")
  expect_refused(risk(function(n, p) pool[seq_len(n), sample(200, p)]), "other columns")
  scales <- exp(rnorm(200))
  rescaled <- function(n, p) matrix(rnorm(n * p), n) %*% diag(sample(scales, p))
  expect_refused(risk(rescaled), "other columns")

  # The risk of least squares on a row is 1 plus that row's leverage.
  pool <- matrix(rnorm(45 * 30), 45)
  sampled <- simulate_risk(
    model, 40,
    p = 30, design = function(n, p) pool[sample(45, n), ], reps = 200
  )
  left_out <- replicate(200, {
    rows <- sample(45, 40)
    1 + sum((pool[-rows, ] %*% solve(crossprod(pool[rows, ]))) * pool[-rows, ]) / 5
  })
  expect_lt(abs(sampled$risk - mean(left_out)), 5 * sampled$se)

  honest <- list(
    function(n, p) matrix(sample(0:1, n * p, TRUE, c(9, 1)), n),
    function(n, p) cbind(1, seq_len(n), matrix(rt(n * (p - 2), 2), n)),
    function(n, p) qr.Q(qr(matrix(rnorm(n * p), n))),
    function(n, p) replicate(p, c(arima.sim(list(ar = 0.8), n)))
  )
  for (design in honest) expect_no_error(risk(design, reps = 2))
  signs <- function(n, p) matrix(sample(c(-1, 1), n * p, TRUE), n)
  expect_no_error(simulate_risk(model, 2, p = 1, design = signs))
})
