#!/usr/bin/env python
"""Django's commands in a checkout: the same as `ladder manage`."""

import sys

from ladder.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "manage")
    main()
