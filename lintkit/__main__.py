from lintkit.cli.main import main

main()
