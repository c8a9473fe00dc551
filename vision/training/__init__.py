"""Trains the reader on pictures drawn here. Only `make train-reader` needs this, or PyTorch."""
