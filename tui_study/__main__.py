import sys

from tui_study.cli import main

sys.exit(main())
