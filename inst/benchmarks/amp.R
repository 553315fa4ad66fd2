# AMP and VAMP against glmnet at the same KKT error, on the theory's N(0, 1/n) design.

raw_kkt_error <- function(beta, x, y, lambda) {
  beta <- as.vector(beta)
  pull <- drop(crossprod(x, y - x %*% beta)) / (nrow(x) * lambda)
  max(ifelse(beta == 0, abs(pull) - 1, abs(pull - sign(beta))), 0)
}

raw_glmnet <- function(x, y, lambda, thresh) {
  control <- list(thresh = thresh, maxit = 1e7)
  if ("control" %in% names(formals(glmnet::glmnet))) control <- list(control = control)
  raw <- list(lambda = lambda, standardize = FALSE, intercept = FALSE)
  do.call(function(...) glmnet::glmnet(x, y, ...), c(raw, control))
}

# glmnet gets about the loosest tolerance that reaches the error, which goes as its square root.
compare_amp <- function(job, x, y, lambda, target = NA, ...) {
  accuracy <- function(fit) raw_kkt_error(fit$beta, x, y, lambda)
  thresh <- 1e-12
  while ((error <- accuracy(raw_glmnet(x, y, lambda, thresh))) > 1e-6) {
    thresh <- thresh * (0.8e-6 / error)^2
  }
  options <- list(lambda = lambda, standardize = FALSE, intercept = FALSE, tol = 1e-6, ...)
  compare(
    job,
    ours = function() do.call(function(...) amp(x, y, ...), options),
    peers = list(glmnet = function() raw_glmnet(x, y, lambda, thresh)),
    target = target, accuracy = accuracy, budget = 2
  )
}

if (available("glmnet")) {
  model <- sparse_model(eps = 0.1, snr = 4)
  large <- simulate_data(model, 3000, 6000)
  for (lambda in c(1, 0.3)) {
    job <- paste0("`amp(finish = FALSE)`, 3000 x 6000, lambda = ", lambda, "/n")
    compare_amp(job, large$x, large$y, lambda / 3000, target = 2, finish = FALSE)
  }
  small <- simulate_data(model, 50, 20)
  compare_amp("`amp`, 50 x 20", small$x, small$y, 1 / 50)
  shifted <- simulate_data(model, 500, 1000)
  compare_amp(
    "`amp(method = \"vamp\")`, 500 x 1000, uncentred",
    shifted$x + 1 / sqrt(500), shifted$y, 1 / 500,
    method = "vamp"
  )

  for (size in list(c(50, 20), c(500, 2500))) {
    d <- gaussian_regression(size[1], size[2])
    compare(
      paste0("`estimate_risk` with its path, ", size[1], " x ", size[2]),
      ours = function() estimate_risk(lasso_path(d$x, d$y)),
      peers = list(cv.glmnet = function() glmnet::cv.glmnet(d$x, d$y))
    )
  }
}
