# An updated fit holds x as chunks, which it shares with the fit that it came from. The chunks form
# bands of rows; a band is pieces side by side; and a piece is a matrix or ranges of its rows.
# glue::as_matrix() reads list(rows = bands), list(columns = pieces) and list(part, from, to).
# No matrix is in two pieces, since saveRDS() would write it twice.

parts_of <- function(x, along) if (is_chunk(x, along)) x[[along]] else list(x)

is_chunk <- function(x, field) is.list(x) && !is.object(x) && !is.null(x[[field]])

chunk_dim <- function(x) {
  if (is_chunk(x, "part")) {
    return(c(sum(x$to - x$from + 1), ncol(x$part)))
  }
  if (!is_chunk(x, "columns")) {
    return(dim(x))
  }
  sizes <- vapply(x$columns, chunk_dim, double(2))
  c(sizes[1], sum(sizes[2, ]))
}

whole_of <- function(piece) if (is_chunk(piece, "part")) piece$part else piece

rows_of <- function(piece) {
  if (!is_chunk(piece, "part")) piece <- list(from = 1, to = nrow(piece))
  sequence(piece$to - piece$from + 1, piece$from)
}

on_disk <- function(x) inherits(x, "interpolasso_big")

band_heights <- function(bands) vapply(bands, function(band) chunk_dim(band)[1], 0)

chunk_row_names <- function(x) {
  names <- lapply(parts_of(x, "rows"), function(band) {
    piece <- parts_of(band, "columns")[[1]]
    rownames(whole_of(piece))[rows_of(piece)]
  })
  if (all(lengths(names) > 0)) unlist(names)
}

# How many numbers a copy would hold. Data on disk are never copied.
copy_size <- function(band) {
  sum(vapply(parts_of(band, "columns"), function(piece) {
    whole <- whole_of(piece)
    size <- chunk_dim(piece)
    if (isS4(whole)) {
      return(length(whole@x) * size[1] / nrow(whole) + size[2])
    }
    if (on_disk(whole)) Inf else prod(size)
  }, 0))
}

band_matrix <- function(band) {
  Reduce(cbind, lapply(parts_of(band, "columns"), function(piece) {
    whole <- unshared(whole_of(piece))
    if (is_chunk(piece, "part")) whole[rows_of(piece), , drop = FALSE] else whole
  }))
}

# Increasing rows of a matrix. Past `most_ranges` they are copied, as products slow on short ranges.
new_piece <- function(whole, rows, most_ranges = 32) {
  if (length(rows) == nrow(whole)) {
    return(whole)
  }
  gaps <- diff(rows) > 1
  if (sum(gaps) >= most_ranges && !on_disk(whole)) {
    return(unshared(whole)[rows, , drop = FALSE])
  }
  list(part = whole, from = rows[c(TRUE, gaps)], to = rows[c(gaps, TRUE)])
}

as_chunks <- function(parts, along) {
  if (length(parts) == 1) parts[[1]] else stats::setNames(list(parts), along)
}

# Small neighbours of like size merge, as the digits of a binary counter carry. So a row is copied a
# logarithmic number of times, few small chunks remain, and a large one is never copied.
append_part <- function(parts, new, along) {
  while (length(parts) > 0 && should_merge(parts[[length(parts)]], new, along)) {
    bind <- if (along == "rows") rbind else cbind
    new <- as_predictors(bind(band_matrix(parts[[length(parts)]]), band_matrix(new)))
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
    pieces <- append_part(parts_of(band, "columns"), new_piece(new, from:to, 0), "columns")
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
    own <- keep[starts[k] + seq_len(heights[k])]
    if (!any(own)) next
    pieces <- parts_of(bands[[k]], "columns")
    pieces <- lapply(pieces, function(piece) new_piece(whole_of(piece), rows_of(piece)[own]))
    kept <- append_part(kept, as_chunks(pieces, "columns"), "rows")
  }
  if (length(kept) > 0) as_chunks(kept, "rows")
}
