"""Keys for building patterns and studying them."""
