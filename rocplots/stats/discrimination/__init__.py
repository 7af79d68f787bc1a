"""ROC curves and the areas under them."""
