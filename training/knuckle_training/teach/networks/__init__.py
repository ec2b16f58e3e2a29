"""Training the networks of a pack, which is slower than teaching by examples. `new_kind` needs the train extra."""
