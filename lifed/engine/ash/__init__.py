"""The soup search's kernels: they run many small soups until each has settled, and list its ash."""
