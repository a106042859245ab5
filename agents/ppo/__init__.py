"""PPO training, built on torch-ac."""
