# Matrix() would take any square matrix of tiny entries for a symmetric one.
as_sparse <- function(x) {
  general <- methods::as(as.matrix(x), "generalMatrix")
  as_predictors(methods::as(general, "CsparseMatrix"))
}

# A file-backed copy of x, whose files go when the calling test ends.
local_big_matrix <- function(x, ..., envir = parent.frame()) {
  withr::local_options(bigmemory.typecast.warning = FALSE)
  bigmemory::as.big.matrix(
    x, ...,
    backingfile = "x.bin", descriptorfile = "x.desc",
    backingpath = withr::local_tempdir(.local_envir = envir)
  )
}

# Calls check(name) with each kernel variant of this processor in use.
for_each_kernel <- function(check) {
  variants <- available_kernels_cpp()
  before <- match(active_kernels_cpp(), variants)
  on.exit(use_kernels_cpp(before))
  for (k in seq_along(variants)) {
    use_kernels_cpp(k)
    check(variants[k])
  }
}
