import sys

from tonesift.cli.main import main

sys.exit(main())
