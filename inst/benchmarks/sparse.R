# Sparse designs, the elastic net and large supports: against glmnet run to a tight threshold, at
# its defaults with our `tol` set to its error, and at its defaults with ours at full accuracy.

stopifnot(available("glmnet"))

tight_glmnet <- function(x, y, alpha, thresh) {
  control <- list(thresh = thresh, maxit = 1e8)
  if (utils::packageVersion("glmnet") >= "5.0") control <- list(control = control)
  do.call(glmnet::glmnet, c(list(quote(x), y, alpha = alpha), control))
}

# Each `thresh` keeps glmnet under a minute. A tighter one would only raise our ratio, as long as
# its error stays above ours.
jobs <- data.frame(
  name = c(
    "Elastic net, 1000 x 5000", "Sparse 2000 x 20000 at 1%", "Sparse 10000 x 50000 at 0.2%",
    "Dense 5000 x 10000"
  ),
  n = c(1000, 2000, 10000, 5000), p = c(5000, 20000, 50000, 10000),
  density = c(1, 0.01, 0.002, 1), alpha = c(0.5, 1, 1, 1), thresh = c(1e-20, 1e-20, 1e-18, 1e-14)
)

for (job in split(jobs, seq_len(nrow(jobs)))) {
  data <- gaussian_regression(job$n, job$p, job$density)
  error <- function(fit) path_kkt_error(fit, data$x, data$y, job$alpha)
  ours <- function(tol = 1e-8) lasso_path(data$x, data$y, alpha = job$alpha, tol = tol)
  default <- function() glmnet::glmnet(data$x, data$y, alpha = job$alpha)
  peers <- list(function() tight_glmnet(data$x, data$y, job$alpha, job$thresh), default)
  names(peers) <- c(paste("glmnet, thresh =", job$thresh), "glmnet")
  compare(job$name, ours, peers, target = c(2, NA), accuracy = error)
  loose <- error(default())
  compare(
    paste0(job$name, ", at glmnet's error"), function() ours(loose), list(glmnet = default),
    target = 1, accuracy = error
  )
}

data <- gaussian_regression(50, 20, 0.3)
for (alpha in c(1, 0.5)) {
  compare(
    paste("Sparse 50 x 20, alpha =", alpha), function() lasso_path(data$x, data$y, alpha = alpha),
    list(glmnet = function() glmnet::glmnet(data$x, data$y, alpha = alpha)),
    target = 1, accuracy = function(fit) path_kkt_error(fit, data$x, data$y, alpha)
  )
}
