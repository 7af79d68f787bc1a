"""The curves that go beside an ROC curve."""
