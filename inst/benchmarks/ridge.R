# Ridge, the minimum l2-norm fit, gradient descent and their diagnostics. The error of a fit is the
# largest entry of its objective's gradient, as a share of that at 0.

gaussian_problem <- function(n, p) {
  x <- matrix(rnorm(n * p), n)
  list(x = x, y = drop(x %*% rnorm(p)) / sqrt(p) + rnorm(n))
}

ridge_error <- function(data, beta, lambda, standardize = TRUE) {
  n <- nrow(data$x)
  x <- if (standardize) scale(data$x, scale = FALSE) else data$x
  spread <- if (standardize) sqrt(colMeans(x^2)) else 1
  pull <- function(beta) crossprod(x, data$y - x %*% beta) / n / spread - lambda * spread * beta
  max(abs(pull(beta))) / max(abs(pull(0 * beta)))
}

compare_min_norm <- function(job, data, target = NA) {
  compare(
    paste0("min_norm(norm = \"l2\"), ", job),
    ours = function() coef(min_norm(data$x, data$y, "l2")),
    peers = list("MASS::ginv" = function() drop(MASS::ginv(data$x) %*% data$y)),
    target = target, accuracy = function(beta) ridge_error(data, beta, 0, standardize = FALSE)
  )
}

compare_ridge <- function(job, data, target = NA) {
  lambda <- 10^seq(2, -3, length.out = 100)
  spread <- sqrt(mean((data$y - mean(data$y))^2))
  error_of <- function(read) function(fit) ridge_error(data, read(fit), lambda[50])
  compare(
    paste0("ridge_path, 100 lambda with leave-one-out error, ", job),
    ours = function() ridge_path(data$x, data$y, lambda),
    peers = list(
      cv.glmnet = function() glmnet::cv.glmnet(data$x, data$y, alpha = 0, lambda = lambda * spread),
      "MASS::lm.ridge" = function() MASS::lm.ridge(y ~ x, data, lambda = lambda * nrow(data$x))
    ),
    target = target,
    accuracy = list(
      error_of(function(fit) fit$beta[, 50]), error_of(function(fit) fit$glmnet.fit$beta[, 50]),
      error_of(function(fit) coef(fit)[50, -1])
    )
  )
}

wide <- gaussian_problem(500, 2500)
small <- gaussian_problem(50, 20)

if (available("MASS", "glmnet")) {
  compare_min_norm("500 x 2500", wide, target = 10)
  compare_min_norm("50 x 20", small)
  compare_ridge("500 x 2500", wide, target = 3)
  compare_ridge("10000 x 500", gaussian_problem(10000, 500), target = 3)
  compare_ridge("50 x 20", small)
  collinear <- gaussian_problem(2000, 300)
  collinear$x[, 1] <- collinear$x[, 2] + 1e-6 * collinear$x[, 1]
  compare_min_norm("ill-conditioned 2000 x 300", collinear)
  compare_ridge("ill-conditioned 2000 x 300", collinear)
}

for (data in list(wide, small)) {
  size <- paste(dim(data$x), collapse = " x ")
  rate <- gd_path(data$x, data$y, 1)$rate
  descend <- function() {
    beta <- double(ncol(data$x))
    for (step in 1:1000) {
      beta <- beta + rate / nrow(data$x) * crossprod(data$x, data$y - data$x %*% beta)
    }
    beta
  }
  compare(
    paste("gd_path, 1000 steps,", size),
    ours = function() gd_path(data$x, data$y, 1000)$beta, peers = list("a loop in R" = descend),
    accuracy = function(beta) ridge_error(data, beta, 0, standardize = FALSE)
  )
  values <- function() svd(data$x, 0, 0)$d^2 / nrow(data$x)
  truth <- values()
  compare(
    paste("design_spectrum,", size),
    ours = function() design_spectrum(data$x)$eigenvalues, peers = list(svd = values),
    accuracy = function(found) max(abs(found[seq_along(truth)] / truth - 1))
  )
  fit <- ridge_path(data$x, data$y)
  compare(paste("coef of ridge off its grid,", size), function() coef(fit, s = 0.123))
  compare(paste("error_curve,", size), function() error_curve(fit, data$x, data$y))
  compare(paste("coef_recovery,", size), function() coef_recovery(fit, fit$beta[, 1]))
}

for (dim in c(1e5, 100)) {
  steps <- round(dim^seq(0, 1, length.out = 50))
  h <- 1 / seq_len(dim)
  loss_in_r <- function(steps) vapply(steps, function(s) sum(h * (1 - h)^(2 * s)), 0) / sum(h)
  loss <- loss_in_r(steps)
  size <- paste("50 values, dim =", format(dim, scientific = FALSE))
  compare(
    paste("gd_loss,", size),
    ours = function() gd_loss(steps, dim), peers = list("sum in R" = function() loss_in_r(steps)),
    accuracy = function(found) max(abs(found / loss - 1))
  )
  invert <- function(target) {
    uniroot(function(s) log(loss_in_r(s) / target), c(0.5, 2 * dim), tol = 1e-9)$root
  }
  compare(
    paste("gd_steps,", size),
    ours = function() gd_steps(loss, dim),
    peers = list(uniroot = function() vapply(loss, invert, 0)),
    accuracy = function(found) max(abs(found / steps - 1))
  )
}
