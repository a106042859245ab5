"""View models drawn as lines, and the Textual apps that show them."""
