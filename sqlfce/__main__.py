from sqlfce._cli.main import main

main()
