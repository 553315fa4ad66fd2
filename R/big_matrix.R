# Where the entries of a big.matrix, or of its descriptor, lie. C++ maps them for each call, so a
# fit on a file-backed matrix is plain data and works in any process that can see the file.
big_design <- function(x, name = "x") {
  if (!requireNamespace("bigmemory", quietly = TRUE)) {
    abort_input("`", name, "` is a big.matrix, which needs the package bigmemory.")
  }
  if (!bigmemory::is.big.matrix(x)) {
    return(described_design(x@description))
  }
  if (bigmemory::is.nil(x@address)) {
    abort_input(
      "`", name, "` is a big.matrix that has lost its data, as one does when it is saved or sent ",
      "to another process. Attach it again with bigmemory::attach.big.matrix()."
    )
  }
  if (!bigmemory::is.shared(x)) {
    # Private memory has no name to map it by.
    require_memory(prod(dim(x)), "A copy of a big.matrix that is not shared")
    return(as_predictors(`mode<-`(x[, , drop = FALSE], "double"), name))
  }
  design <- described_design(bigmemory::describe(x)@description)
  # bigmemory frees shared memory with the last object that refers to it.
  if (!design$in_file) design$owner <- x
  design
}

described_design <- function(about) {
  in_file <- about$sharedType == "FileBacked"
  sources <- if (in_file) backing_path(about$dirname, about$filename) else about$sharedName
  if (about$separated) {
    sources <- sprintf("%s_column_%.0f", sources, about$colOffset[1] + seq_len(about$ncol) - 1)
  }
  structure(
    list(
      sources = sources, in_file = in_file, type = about$type, stride = about$totalRows,
      row_offset = about$rowOffset[1], nrow = about$nrow,
      column_offset = if (about$separated) 0 else about$colOffset[1], ncol = about$ncol,
      dimnames = list(about$rowNames, about$colNames)
    ),
    class = "interpolasso_big"
  )
}

# The name of an anonymous backing file is already a whole path.
backing_path <- function(folder, file) {
  if (basename(file) != file) file else file.path(normalizePath(folder, mustWork = FALSE), file)
}

#' @export
dim.interpolasso_big <- function(x) as.integer(c(x$nrow, x$ncol))

#' @export
dimnames.interpolasso_big <- function(x) x$dimnames
