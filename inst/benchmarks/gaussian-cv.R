# Ten-fold cross-validation of the elastic net and ridge, against cv.glmnet() on the same folds.

print_mean(tabulate_alphas(dense_designs(), c(0, 0.05, 0.5), function(alpha, data) {
  against_glmnet(cv_lasso, glmnet::cv.glmnet, data, alpha, foldid = rep_len(1:10, nrow(data$x)))
}))
