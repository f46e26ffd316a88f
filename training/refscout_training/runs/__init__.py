"""What every training run shares: seeds, the device, precision, torchrun, checkpoints and time."""
