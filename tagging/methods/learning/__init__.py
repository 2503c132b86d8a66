FORMAT = 1  # of stored models. Raise it when their features change: one of another format is trained anew.
