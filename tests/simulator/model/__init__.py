"""What really happens in the house. Nothing here imports the product."""
