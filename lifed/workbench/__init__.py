"""`lifed.Pattern`: the engine as a library, without a daemon."""
