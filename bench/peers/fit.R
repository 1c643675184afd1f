# Times one of R's fitting functions on the columns in a file. Arguments: path, row count, call count, function.
arguments <- commandArgs(trailingOnly = TRUE)
columns <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), nrow = as.numeric(arguments[2]))
response <- columns[, 1]
design <- cbind(1, columns[, -1])
fit_model <- switch(arguments[4], .lm.fit = .lm.fit, rq.fit.pfn = quantreg::rq.fit.pfn, rlm = MASS::rlm)

set.seed(1)
cpu_ms <- numeric(as.numeric(arguments[3]))
for (call in seq_along(cpu_ms)) {
  cpu_ms[call] <- 1000 * sum(system.time(model <- suppressWarnings(fit_model(design, response)))[1:2])
}
format_list <- function(values) paste(sprintf("%.17g", values), collapse = ",")
cat(sprintf('{"cpuMs":[%s],"coefficients":[%s]}', format_list(cpu_ms), format_list(model$coefficients)))
