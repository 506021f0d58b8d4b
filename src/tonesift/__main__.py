import sys

from tonesift.cli.main import command

sys.exit(command())
