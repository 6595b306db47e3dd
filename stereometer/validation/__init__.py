"""What lets others trust a study: a sample coded by hand, and the bundle to cite."""
