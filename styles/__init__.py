"""The style sheets, usable as ``plt.style.use("rocplots.styles.paper")``."""
