library(testthat)
library(interpolasso)

test_check("interpolasso")
