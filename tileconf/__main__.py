from tileconf._cli.main import run

run()
