# The dense Lasso path and the interpolator. The variable INTERPOLASSO_PYTHON may name a Python
# that has scikit-learn.

stopifnot(available("glmnet"))

autoregressive <- function(data, rho) {
  for (j in seq_len(ncol(data$x))[-1]) {
    data$x[, j] <- rho * data$x[, j - 1] + sqrt(1 - rho^2) * data$x[, j]
  }
  count <- ceiling(0.3 * min(dim(data$x)))
  data$y <- drop(data$x[, sample(ncol(data$x), count)] %*% rnorm(count)) + rnorm(nrow(data$x))
  data
}

adelie_path <- function(x, y) {
  fit <- adelie::grpnet(x, adelie::glm.gaussian(y), progress_bar = FALSE)
  solution <- coef(fit)
  list(lambda = solution$lambda, a0 = drop(solution$intercepts), beta = Matrix::t(solution$betas))
}

with_adelie <- available("adelie")

# Returns the ratio to glmnet.
compare_path <- function(name, data, target = 3) {
  x <- data$x
  y <- data$y
  peers <- list(glmnet = function() glmnet::glmnet(x, y))
  if (with_adelie) peers$adelie <- function() adelie_path(x, y)
  compare(
    sprintf("Default path, %s, %d x %d", name, nrow(x), ncol(x)),
    function() lasso_path(x, y), peers,
    target = c(target, 2), accuracy = function(fit) path_kkt_error(fit, x, y)
  )
  row <- benchmark$rows[[length(benchmark$rows) - with_adelie]]
  as.double(sub("x", "", row[["Ratio"]]))
}

ratios <- NULL
for (size in list(c(100, 1000), c(500, 2500), c(1000, 5000), c(500, 50000), c(10000, 500))) {
  data <- gaussian_regression(size[1], size[2])
  ratios <- c(ratios, compare_path("independent", data))
  ratios <- c(ratios, compare_path("AR 0.7", autoregressive(data, 0.7)))
}

if (available("BGLR")) {
  mice <- new.env()
  utils::data("mice", package = "BGLR", envir = mice)
  x <- mice$mice.X + 0
  y <- mice$mice.pheno$Obesity.BMI
  ratios <- c(ratios, compare_path("mice", list(x = x, y = y)))
  compare(
    "min_norm, mice", function() min_norm(x, y),
    list("glmnet's default path" = function() glmnet::glmnet(x, y)),
    target = 1 / 5, accuracy = function(fit) fit[["kkt"]]
  )
}
cat("Geometric mean of the first", length(ratios), "ratios to glmnet:")
cat("", signif(exp(mean(log(ratios))), 3), "(target 6)\n\n")

compare_path("independent", gaussian_regression(50, 20), target = 2)
compare_path("independent", gaussian_regression(3000, 15000))
compare_path("independent", gaussian_regression(1e6, 20))
if (available("pls")) {
  compare_path("gasoline", list(x = unclass(pls::gasoline$NIR), y = pls::gasoline$octane))
}

converged <- list(thresh = 1e-14, maxit = 1e8)
if (utils::packageVersion("glmnet") >= "5.0") converged <- list(control = converged)
# glmnet converges more slowly as the support nears n, which it does sooner with more noise.
signals <- list(
  "signal-to-noise 150" = gaussian_regression(500, 2500),
  "signal-to-noise 10" = simulate_data(sparse_model(s_over_n = 0.3, snr = 10), 500, 2500)[1:2]
)
for (name in names(signals)) {
  data <- signals[[name]]
  compare(
    paste("Default path, 500 x 2500,", name), function() lasso_path(data$x, data$y),
    list("glmnet, thresh = 1e-14" = function() do.call(glmnet::glmnet, c(data, converged))),
    target = 100, accuracy = function(fit) path_kkt_error(fit, data$x, data$y)
  )
}

data <- gaussian_regression(2000, 10000)
compare(
  "Default path on two threads, 2000 x 10000", function() lasso_path(data$x, data$y, threads = 2),
  list("one thread" = function() lasso_path(data$x, data$y)),
  target = 1.5, accuracy = function(fit) max(fit$kkt), budget = 4
)

# Seconds and coefficients, timed inside Python.
scikit_learn <- function(python, x, y) {
  file <- withr::local_tempfile()
  writeBin(c(y, x), file)
  program <- c(
    "import sys, time, numpy as np; from sklearn.linear_model import lars_path",
    "n = int(sys.argv[2]); data = np.fromfile(sys.argv[1]); x = data[n:].reshape(-1, n).T",
    "start = time.perf_counter()",
    "beta = lars_path(x, data[:n], method='lasso', max_iter=10**6, return_path=False)[2]",
    "print(time.perf_counter() - start, *beta)"
  )
  printed <- system2(python, c("-c", shQuote(paste(program, collapse = "\n")), file, nrow(x)), TRUE)
  numbers <- scan(text = printed, quiet = TRUE)
  list(seconds = numbers[1], beta = numbers[-1])
}

for (size in if (available("lars")) list(c(500, 2500), c(1000, 5000))) {
  data <- gaussian_regression(size[1], size[2])
  x <- data$x
  y <- data$y
  residual <- function(beta) sqrt(sum((y - x %*% beta)^2) / sum(y^2))
  lars <- function() {
    fit <- lars::lars(x, y, normalize = FALSE, intercept = FALSE, use.Gram = FALSE)
    fit$beta[nrow(fit$beta), ]
  }
  job <- sprintf("min_norm, %d x %d", size[1], size[2])
  ours <- function() coef(min_norm(x, y))
  compare(job, ours, list(lars = lars), target = 150, accuracy = residual)
  python <- Sys.getenv("INTERPOLASSO_PYTHON")
  if (nzchar(python)) {
    theirs <- scikit_learn(python, x, y)
    record(
      job, list(seconds = measure_batch(ours, 0.5), accuracy = residual(ours())), "scikit-learn",
      list(seconds = theirs$seconds, accuracy = residual(theirs$beta)),
      target = 15
    )
  }
  if (size[1] == 500) {
    compare("knots, 500 x 2500", function() knots(min_norm(x, y)), list(lars = lars))
  }
}
