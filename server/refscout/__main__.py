from refscout.cli import main

main()
