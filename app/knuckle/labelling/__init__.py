"""`knuckle label`: gathers pictures into a data set, proposes their labels, and serves the page that confirms them."""
