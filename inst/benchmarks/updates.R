# Updating a fit, against fitting again.

stopifnot(available("glmnet"))

# Each time is the mean of 50 updates in a row, or of fresh fits along the way.
jobs <- list(
  list(n = 1000, p = 5000, target = c(5, 3)),
  list(n = 1000, p = 5000, window = 1000, target = c(5, 3)),
  list(n = 50, p = 20, window = 50, target = c(NA, NA))
)
for (job in jobs) {
  n <- job$n
  p <- job$p
  window <- job$window
  steps <- 50
  data <- gaussian_regression(n + steps, p)
  first <- lasso_path(data$x[1:n, ], data$y[1:n], nlambda = 2, lambda.min.ratio = 0.1)
  lambda <- first$lambda[2]
  first <- lasso_path(data$x[1:n, ], data$y[1:n], lambda = lambda)
  rows_after <- function(step) seq(if (is.null(window)) 1 else step + 1, n + step)
  new_rows <- lapply(n + 1:steps, function(i) data$x[i, ])
  error <- function(fit) path_kkt_error(fit, data$x[rows_after(steps), ], data$y[rows_after(steps)])
  run <- function() {
    fit <- first
    for (i in 1:steps) fit <- add_rows(fit, new_rows[[i]], data$y[n + i], window = window)
    fit
  }
  ours <- measure_once(run)
  ours$seconds <- measure_batch(run) / steps
  ours$accuracy <- error(ours$value)
  name <- paste(if (is.null(window)) "Add one row," else "Roll the window by one,", n, "x", p)
  peers <- list("glmnet refit" = glmnet::glmnet, "our refit" = lasso_path)
  for (k in seq_along(peers)) {
    refits <- lapply(seq(10, steps, by = 10), function(step) {
      x <- data$x[rows_after(step), ]
      refit <- function() peers[[k]](x, data$y[rows_after(step)], lambda = lambda)
      list(value = refit(), seconds = measure_batch(refit))
    })
    seconds <- mean(vapply(refits, `[[`, 0, "seconds"))
    theirs <- list(seconds = seconds, accuracy = error(refits[[5]]$value))
    record(name, ours, names(peers)[k], theirs, job$target[k])
  }
}

for (size in list(c(20, 50), c(500, 2500))) {
  n <- size[1]
  p <- size[2]
  data <- gaussian_regression(n, p + 10)
  fit <- min_norm(data$x[, 1:p], data$y)
  added <- data$x[, p + 1:10]
  compare(
    sprintf("Add 10 columns to an interpolator, %d x %d", n, p), function() add_columns(fit, added),
    list("our refit" = function() min_norm(data$x, data$y)),
    target = if (n == 500) 3 else NA, accuracy = function(fit) fit$kkt
  )
  fit <- min_norm(data$x, data$y)
  rest <- data$x[-7, ]
  compare(
    sprintf("Drop one row of an interpolator, %d x %d", n, p + 10), function() drop_rows(fit, 7),
    list("our refit" = function() min_norm(rest, data$y[-7])),
    accuracy = function(fit) fit$kkt
  )
}
