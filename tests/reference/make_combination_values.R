# Writes combination_values.csv: logistic regressions on the markers of study.csv, and their optimism.
# Run it from this folder: Rscript make_combination_values.R
suppressPackageStartupMessages({library(rms); library(sandwich)})
d <- read.csv("study.csv")
exactly <- glm.control(epsilon = 1e-14)
fit <- glm(y ~ a + b + c, binomial, d, control = exactly)
values <- list(
  coefficient = coef(fit), low = confint.default(fit)[, 1], high = confint.default(fit)[, 2],
  drop_one_p = drop1(fit, test = "LRT")[-1, "Pr(>Chi)"],
  beyond_a_p = anova(update(fit, y ~ a), fit, test = "LRT")[2, "Pr(>Chi)"],
  cluster_error = sqrt(diag(vcovCL(fit, cluster = d$patient, type = "HC0"))),
  weighted = coef(glm(y ~ a + b + c, quasibinomial, d, weights = weight, control = exactly))
)
set.seed(1)
for (site in 1:2) {
  small <- lrm(y ~ a + b + c + kind_1 + kind_2, d[d$site >= site & d$site <= 2, ], x = TRUE, y = TRUE)
  validation <- validate(small, B = 20000)
  dxy <- validation["Dxy", ]
  values[[paste0("slope_from_site_", site)]] <- validation["Slope", "index.corrected"]
  values[[paste0("optimism_from_site_", site)]] <- dxy[["optimism"]] / 2
}
rows <- data.frame(name = rep(names(values), lengths(values)), value = sprintf("%.15g", unlist(values)))
write.csv(rows, "combination_values.csv", row.names = FALSE, quote = FALSE)
