# An updated fit holds x as chunks, which it shares with the fit that it came from. The chunks form
# bands of rows; a band is pieces side by side; and a piece is a matrix or a range of its rows.
# glue::as_matrix() reads list(rows = bands), list(columns = pieces) and list(part, from, to).

parts_of <- function(x, along) if (is_chunk(x, along)) x[[along]] else list(x)

is_chunk <- function(x, field) is.list(x) && !is.object(x) && !is.null(x[[field]])

chunk_dim <- function(x) {
  if (is_chunk(x, "part")) {
    return(c(x$to - x$from + 1, ncol(x$part)))
  }
  if (!is_chunk(x, "columns")) {
    return(dim(x))
  }
  sizes <- vapply(x$columns, chunk_dim, double(2))
  c(sizes[1], sum(sizes[2, ]))
}

band_heights <- function(bands) vapply(bands, function(band) chunk_dim(band)[1], 0)

chunk_row_names <- function(x) {
  names <- lapply(parts_of(x, "rows"), function(band) {
    piece <- parts_of(band, "columns")[[1]]
    if (is_chunk(piece, "part")) rownames(piece$part)[piece$from:piece$to] else rownames(piece)
  })
  if (all(lengths(names) > 0)) unlist(names)
}

# How many numbers a copy would hold. Data on disk are never copied.
copy_size <- function(band) {
  sum(vapply(parts_of(band, "columns"), function(piece) {
    whole <- if (is_chunk(piece, "part")) piece$part else piece
    size <- chunk_dim(piece)
    if (isS4(whole)) {
      return(length(whole@x) * size[1] / nrow(whole) + size[2])
    }
    if (is.list(whole)) Inf else prod(size)
  }, 0))
}

# Rows of a band, as one matrix.
copy_rows <- function(band, rows = NULL) {
  pieces <- lapply(parts_of(band, "columns"), function(piece) {
    if (is_chunk(piece, "part")) {
      return(piece$part[(piece$from:piece$to)[rows %||% TRUE], , drop = FALSE])
    }
    if (is.null(rows)) piece else piece[rows, , drop = FALSE]
  })
  as_predictors(Reduce(cbind, pieces))
}

view_rows <- function(band, from, to) {
  if (from == 1 && to == chunk_dim(band)[1]) {
    return(band)
  }
  as_chunks(along = "columns", lapply(parts_of(band, "columns"), function(piece) {
    if (!is_chunk(piece, "part")) piece <- list(part = piece, from = 1)
    list(part = piece$part, from = piece$from + from - 1, to = piece$from + to - 1)
  }))
}

as_chunks <- function(parts, along) {
  if (length(parts) == 1) parts[[1]] else stats::setNames(list(parts), along)
}

# Small neighbours of like size merge, as the digits of a binary counter carry. So a row is copied a
# logarithmic number of times, few small chunks remain, and a large one is never copied.
append_part <- function(parts, new, along) {
  while (length(parts) > 0 && should_merge(parts[[length(parts)]], new, along)) {
    bind <- if (along == "rows") rbind else cbind
    new <- as_predictors(bind(copy_rows(parts[[length(parts)]]), copy_rows(new)))
    parts <- parts[-length(parts)]
  }
  c(parts, list(new))
}

should_merge <- function(first, second, along) {
  axis <- if (along == "rows") 1 else 2
  extents <- c(chunk_dim(first)[axis], chunk_dim(second)[axis])
  if (extents[1] > 2 * extents[2]) {
    return(FALSE)
  }
  size <- copy_size(first) + copy_size(second)
  # Products run slowly on short bands, however wide they are.
  size <= small_chunk || (along == "rows" && sum(extents) <= 128 && is.finite(size))
}

small_chunk <- 2^19

append_rows <- function(x, new) {
  if (nrow(new) == 0) x else as_chunks(append_part(parts_of(x, "rows"), new, "rows"), "rows")
}

append_columns <- function(x, new) {
  bands <- parts_of(x, "rows")
  ends <- cumsum(band_heights(bands))
  widened <- Map(function(band, from, to) {
    pieces <- append_part(parts_of(band, "columns"), view_rows(new, from, to), "columns")
    as_chunks(pieces, "columns")
  }, bands, c(0, ends[-length(ends)]) + 1, ends)
  as_chunks(widened, "rows")
}

# `keep` has a flag for each row. A band that loses all its rows is released.
keep_rows <- function(x, keep) {
  bands <- parts_of(x, "rows")
  heights <- band_heights(bands)
  starts <- cumsum(heights) - heights
  kept <- list()
  for (k in seq_along(bands)) {
    views <- kept_runs(bands[[k]], keep[starts[k] + seq_len(heights[k])])
    for (view in views) kept <- append_part(kept, view, "rows")
  }
  as_chunks(kept, "rows")
}

kept_runs <- function(band, keep) {
  edges <- diff(c(FALSE, keep, FALSE))
  from <- which(edges == 1)
  most_views <- 16
  if (length(from) > most_views && is.finite(copy_size(band))) {
    return(list(copy_rows(band, which(keep))))
  }
  Map(function(from, to) view_rows(band, from, to), from, which(edges == -1) - 1)
}
