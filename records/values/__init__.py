"""Fields as the site has them, the values that they find, and people's decisions on those."""
