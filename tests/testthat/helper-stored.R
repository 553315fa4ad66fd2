# One small result of every kind. tools/fixtures saves them for later releases to open.
every_result <- function() {
  x <- as.matrix(datasets::mtcars[1:8, -1])
  y <- datasets::mtcars$mpg[1:8]
  cars <- replace(datasets::mtcars, "cyl", list(factor(datasets::mtcars$cyl)))
  formula <- stats::as.formula("mpg ~ cyl + poly(wt, 2) + hp + offset(drat)", globalenv())
  folds <- lapply(split(cars, 1:2), function(rows) add_rows(row_stream(), mpg ~ cyl + wt, rows))
  stream <- merge(folds[[1]], folds[[2]])
  path <- lasso_path(x, y, nlambda = 5)
  prior <- prior_sparse(0.1, 3)
  model <- sparse_model(eps = 0.2, snr = 4)
  c(list(
    path = path, sparse = lasso_path(Matrix::Matrix(x, sparse = TRUE), y, nlambda = 5, alpha = 0.5),
    formula = lasso_path(formula, cars, nlambda = 5, weights = cars$gear, lower.limits = -9),
    updated = drop_rows(add_rows(lasso_path(x[-8, ], y[-8], lambda = 0.1), x[8, ], y[8]), 2),
    cv = cv_lasso(x, y, foldid = rep(1:2, 4), nlambda = 5),
    l1 = min_norm(x, y), l2 = min_norm(x, y, "l2"), ridge = ridge_path(x, y, nlambda = 5),
    descent = gd_path(x, y, steps = 1:3), amp = amp(x, y, 1),
    margin = max_margin(x, y > 20, intercept = TRUE), stream = stream,
    stream_lasso = lasso_path(stream, nlambda = 5), stream_ridge = ridge_path(stream, nlambda = 5),
    stream_cv = cv_lasso(folds, nlambda = 5), spectrum = design_spectrum(x, 1),
    prior = prior, model = model, errors = error_curve(path), estimate = estimate_risk(path),
    recovery = coef_recovery(path, 1:10), fixed_points = state_evolution(prior, 0.5, lambda = 0:2),
    steps = state_evolution_steps(prior, 0.5, steps = 3), transition = phase_transition(1:3 / 4),
    curve = risk_curve(model, 2:4), turning_points = turning_points(model),
    simulation = simulate_risk(model, 10, 2:3, reps = 2),
    held_out = empirical_risk_curve(x, y, reps = 2), margin_theory = margin_theory(1:2),
    margins = simulate_margin(10, 2:3, reps = 2)
  ), family_results(cars))
}

# The kinds of Lasso path and cross-validation that came with format 3.
family_results <- function(cars) {
  fit <- function(response, ..., terms = "wt + poly(hp, 2)", fitter = lasso_path) {
    formula <- stats::as.formula(paste(response, "~", terms), globalenv())
    fitter(formula, cars, ..., nlambda = 5, lambda.min.ratio = 0.1)
  }
  validated <- function(formula, data, ...) {
    cv_lasso(formula, data, ..., foldid = rep(1:2, 16), keep = TRUE)
  }
  list(
    binomial = fit("am", family = "binomial"), poisson = fit("carb", family = "poisson"),
    multinomial = fit("cyl", family = "multinomial"),
    grouped_multinomial = fit("cyl", family = "multinomial", type.multinomial = "grouped"),
    mgaussian = fit("cbind(mpg, qsec)", family = "mgaussian", standardize.response = TRUE),
    cox = fit(
      "cbind(time = mpg, status = am)",
      terms = "wt + qsec + strata(vs)", family = "cox", cox.ties = "breslow"
    ),
    huber = fit("mpg", family = huber_family()),
    probit = fit("cbind(carb, gear)", family = stats::binomial("probit")),
    power = fit("mpg", family = stats::quasi(stats::power(1 / 3), "mu")),
    groups = fit("mpg", group = "terms"), relaxed = fit("mpg", relax = TRUE),
    relaxed_poisson = fit("carb", family = "poisson", relax = TRUE, maxp = 3),
    cv_binomial = fit("vs", family = "binomial", type.measure = "auc", fitter = validated),
    cv_multinomial = fit("cyl", family = "multinomial", fitter = validated),
    cv_cox = fit("cbind(time = mpg, status = vs)", family = "cox", fitter = validated),
    cv_relaxed = fit("carb", family = "poisson", relax = TRUE, group = "terms", fitter = validated)
  )
}

# Functions that each put a result to one use, and return what should not change between releases.
uses_of <- function(result) {
  cars <- datasets::mtcars
  fit <- if (inherits(result, "cv_lasso")) result$glmnet.fit else result
  s <- if (inherits(fit, "interpolasso_path")) if (inherits(fit, "gd_path")) 7 else 0.123
  grow <- function(fit) {
    if (!is.null(fit$layout$model)) {
      return(add_rows(fit, data = cars[20:22, ]))
    }
    add_rows(fit, cars[20:22, -1], cars$mpg[20:22])
  }
  dense <- function(beta) if (is.list(beta)) lapply(beta, as.matrix) else as.matrix(beta)
  uses <- list(
    print = function(x) length(utils::capture.output(print(x))) > 0,
    plot = function(x) length(utils::capture.output(plot(x))) == 0,
    coef = function(x) dense(if (is.null(s)) coef(x) else coef(x, s = s)),
    predict = function(x) predict(x, cars[1:3, ]), summary = function(x) summary(x)$coefficients,
    grow = function(x) dense(coef(grow(x))), fit = function(x) lasso_path(grow(x), 0.1)$a0,
    solve = function(x) state_evolution(x, 0.5)$risk, curve = function(x) risk_curve(x, 2)$risk,
    loss = function(x) gd_loss(3, eigenvalues = x), columns = function(x) names(x),
    refit = function(x) lapply(list(NULL, s), function(s) dense(coef(x, s = s, gamma = 0.5))),
    residuals = function(x) residuals(x, s = s), assess = function(x) assess(x, s = s)
  )
  uses[switch(class(result)[1],
    row_stream = c("print", "fit"),
    interpolasso_prior = c("print", "solve"),
    interpolasso_model = c("print", "curve"),
    design_spectrum = c("print", "plot", "loss"),
    if (is.data.frame(result)) c("plot", "columns") else uses_of_fit(result, fit)
  )]
}

# `fit` is the result, or a cross-validation's fit to all rows.
uses_of_fit <- function(result, fit) {
  has_rows <- !inherits(fit, "stream_fit")
  c(
    "print", "plot", "coef", "predict", "summary",
    if (has_rows && inherits(result, c("lasso_path", "min_norm"))) "grow",
    if (has_rows && inherits(fit, "lasso_path")) c("residuals", "assess"),
    if (inherits(result[["relaxed"]], "lasso_path")) "refit"
  )
}

use_results <- function(results) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  lapply(results, function(result) lapply(uses_of(result), function(use) use(result)))
}
