"""One module per command. Each imports heavy libraries inside the function that needs them."""
