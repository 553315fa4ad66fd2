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
  if (design$in_file) check_backing_file(design, x, name)
  # bigmemory frees shared memory with the last object that refers to it.
  if (!design$in_file) design$owner <- x
  design
}

# An attached matrix keeps the file that it opened, while the name may since lead to another.
check_backing_file <- function(design, x, name) {
  size <- dim(design)
  height <- min(size[1], compared_entries)
  width <- compared_entries %/% height
  for (column in seq(1, size[2], width)) {
    for (row in seq(1, size[1], height)) {
      rows <- row:min(row + height - 1, size[1])
      columns <- column:min(column + width - 1, size[2])
      attached <- big_entries(x, rows, columns)
      if (call_core(same_entries_cpp(big_block(design, rows, columns), attached))) next
      abort_input(
        "`", name, "` is a big.matrix whose backing file is no longer ", design$sources[1], ". ",
        "The file was replaced, or the working directory has changed. Attach it again by its ",
        "whole path."
      )
    }
  }
}

# At a time, so that the comparison needs little memory.
compared_entries <- 2^17

big_entries <- function(x, rows, columns) {
  entries <- if (length(rows) == nrow(x)) x[, columns] else x[rows, columns]
  storage.mode(entries) <- "double"
  dim(entries) <- c(length(rows), length(columns))
  entries
}

# Consecutive rows and columns of a design.
big_block <- function(design, rows, columns) {
  if (length(design$sources) > 1) {
    design$sources <- design$sources[columns]
  } else {
    design$column_offset <- design$column_offset + columns[1] - 1
  }
  design$row_offset <- design$row_offset + rows[1] - 1
  design[c("nrow", "ncol")] <- list(length(rows), length(columns))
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
