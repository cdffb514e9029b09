from success_rates.cli import main

main()
