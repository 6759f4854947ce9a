# Writes data_sets.tar.xz: the tables and frequency-form data of vcd, vcdExtra and MASS, as write.csv and
# saveRDS save them, with R's own table of each. Run it from this folder.
library(jsonlite)

# The data frames whose counts are not called Freq or count, and those with more than one quantity.
counts <- c(minn38 = "f", ShakeWords = "Freq")
quantities <- c("Insurance", "menarche", "eagles", "ships", "snails", "rotifer", "OME", "Lifeboats")

folder <- tempfile()
dir.create(folder)
answers <- list()
for (package in c("vcd", "vcdExtra", "MASS")) {
  for (name in sub(" .*", "", data(package = package)$results[, "Item"])) {
    found <- new.env()
    suppressWarnings(data(list = name, package = package, envir = found))
    x <- found[[name]]
    count <- if (name %in% names(counts)) counts[[name]] else intersect(c("Freq", "count"), names(x))
    if (is.array(x) || name %in% c("caith", "waders")) {
      cells <- as.data.frame.table(if (is.array(x)) x else as.matrix(x))
      count <- "Freq"
    } else if (is.data.frame(x) && (length(count) || name %in% quantities)) {
      cells <- x
    } else next
    write.csv(x, file.path(folder, paste0(name, ".csv")))
    saveRDS(x, file.path(folder, paste0(name, ".rds")), compress = FALSE)
    answers[[name]] <- list(
      count = if (length(count)) unbox(count), array = unbox(is.array(x)),
      cells = lapply(cells, function(v) if (is.factor(v)) as.character(v) else v),
      levels = Filter(length, lapply(cells, levels))
    )
  }
}
write_json(answers, file.path(folder, "answers.json"), null = "null", na = "null", digits = NA)

# Other things that R saves.
here <- setwd(folder)
saveRDS(ftable(Titanic), "flat.rds")
saveRDS(table(c("a", NA, "b", "a"), c(1, 2, 2, 1), useNA = "ifany"), "unnamed.rds", compress = "xz")
saveRDS(data.frame(size = factor(c("small", NA, "groß"), c("small", "groß")), region = c("NA", "x", NA)), "na.rds")
saveRDS(lm(dist ~ speed, cars), "model.rds")
save(HairEyeColor, UCBAdmissions, file = "two.rda", compress = "bzip2")
writeLines(capture.output(Titanic), "printed.txt")
tar(file.path(here, "data_sets.tar.xz"), list.files(), compression = "xz", tar = "internal")
