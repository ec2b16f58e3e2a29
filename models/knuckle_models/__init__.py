"""The shipped models, one folder each, and the code that runs them."""
