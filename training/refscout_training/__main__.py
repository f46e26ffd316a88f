"""Lets torchrun start the command line: `torchrun -m refscout_training ...`."""

from refscout_training import main

main()
