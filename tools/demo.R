# The main job on real data: octane numbers of 60 gasolines from 401 near-infrared wavelengths.
library(interpolasso)
x <- unclass(pls::gasoline$NIR)
y <- pls::gasoline$octane

path <- lasso_path(x, y, lambda.min.ratio = 0, standardize = FALSE)
print(summary(path))
print(min_norm(x, y, intercept = TRUE))
cat("Vector kernels:", interpolasso_kernels(), "\n")

png("gasoline-path.png", width = 7, height = 4.5, units = "in", res = 130)
plot(path)
invisible(dev.off())

set.seed(1)
model <- sparse_model(eps = 0.01, snr = 2)
result <- simulate_risk(model, n = 100, p_over_n = 10^seq(-2, 2.2, length.out = 40))
png("multiple-descent.png", width = 7, height = 4, units = "in", res = 130)
par(mar = c(4.1, 4.1, 2.1, 1.1))
plot(result, xlim = c(0.01, 1000), main = "Risk of the minimum l1-norm interpolator")
invisible(dev.off())
cat("Drew gasoline-path.png and multiple-descent.png\n")
