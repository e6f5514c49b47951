"""Boards, and the rules and kernels that step them."""
