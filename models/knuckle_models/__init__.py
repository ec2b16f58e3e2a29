"""The shipped models, one folder each in `weights`, and the code that runs them."""
