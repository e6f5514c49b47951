"""The daemon: connections come in through `net`, to `games`, and frames leave by `delivery`."""
