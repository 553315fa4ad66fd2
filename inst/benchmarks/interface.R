# Cross-validation, the cost of glmnet's options and of formulas, and the methods of a path.

stopifnot(available("glmnet"))

for (size in list(c(50, 20), c(500, 2500), c(10000, 500))) {
  data <- gaussian_regression(size[1], size[2])
  foldid <- sample(rep_len(1:10, size[1]))
  compare(
    sprintf("cv_lasso, 10 folds, %d x %d", size[1], size[2]),
    function() cv_lasso(data$x, data$y, foldid = foldid),
    list(cv.glmnet = function() glmnet::cv.glmnet(data$x, data$y, foldid = foldid)),
    target = if (size[1] > 50) 3 else 2, accuracy = function(cv) path_kkt_error(cv, data$x, data$y)
  )
}

data <- gaussian_regression(500, 2500)
x <- data$x
y <- data$y
frame <- data.frame(y, x)
weights <- runif(500, 0.5, 2)
factors <- runif(2500, 0.5, 2)
calls <- list(
  "Weights" = function() lasso_path(x, y, weights = weights),
  "Penalty factors" = function() lasso_path(x, y, penalty.factor = factors),
  "Limits" = function() lasso_path(x, y, lower.limits = -1, upper.limits = 1),
  "Formula" = function() lasso_path(y ~ ., frame)
)
for (name in names(calls)) {
  compare(
    paste0(name, ", 500 x 2500"), calls[[name]],
    list("our plain call" = function() lasso_path(x, y)),
    target = 1 / 1.3, accuracy = function(fit) max(fit$kkt), rounds = 15
  )
}

for (size in list(c(50, 20), c(500, 2500))) {
  data <- gaussian_regression(size[1], size[2])
  x <- data$x
  y <- data$y
  frame <- data.frame(y, x)
  ours <- lasso_path(x, y)
  theirs <- glmnet::glmnet(x, y)
  between <- mean(ours$lambda[40:41])
  job <- function(name, ours, theirs) {
    compare(sprintf("%s, %d x %d", name, size[1], size[2]), ours, list(glmnet = theirs))
  }
  job(
    "Formula, against model.matrix", function() lasso_path(y ~ ., frame),
    function() glmnet::glmnet(model.matrix(y ~ ., frame)[, -1], y)
  )
  job("coef on the grid", function() coef(ours), function() coef(theirs))
  job("predict on the grid", function() predict(ours, x), function() predict(theirs, x))
  job(
    "coef off the grid, exact", function() coef(ours, s = between),
    function() coef(theirs, s = between, exact = TRUE, x = x, y = y)
  )
}
